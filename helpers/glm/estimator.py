"""The penalized GLM as a scikit-learn estimator, for pipelines and searches."""

from collections.abc import Mapping
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import ClassifierTags, RegressorTags, Tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from ..core.errors import InputError
from ..core.matrices import NamedMatrix, is_sparse
from ..core.messages import Parameter
from ..core.typing import DesignLike, FloatArray, VectorLike
from ..core.validation import (
    check_float,
    check_same_rows,
    check_vector,
    check_weights,
    create_error,
    is_pandas,
)
from ..stats import Family, fit_intercept, get_family
from .path_fitting import fit_path


def _find_family(model: PenalizedGLM) -> Family | None:
    """Return the family, or None if it is invalid: scikit-learn validates only in `fit`."""
    try:
        return get_family(model.family)
    except InputError:
        return None


def _is_classifier(model: PenalizedGLM) -> bool:
    family = _find_family(model)
    return family is not None and family.is_probability


class PenalizedGLM(BaseEstimator):
    """One fit of `fit_path` as a scikit-learn estimator.

    As in R, `alpha` is the lasso's share and `lam` the penalty's strength; scikit-learn's own
    models call these `l1_ratio` and `alpha`. Columns are standardized inside the fit. The binomial
    family makes a classifier of any two labels, and the others a regressor. To tune only α and λ,
    `cv_grid` is much faster than a search.

    Parameters
    ----------
    family : {"gaussian", "binomial", "poisson", "gamma", "tweedie"}, default "gaussian"
        The distribution of the response. The last three use the log link.
    alpha : float, default 1.0
        The lasso's share of the penalty, from 0 (ridge) to 1 (lasso).
    lam : float, default 0.01
        The penalty's strength, at least 0.
    power : float, optional
        The Tweedie variance power, strictly between 1 and 2. The default is 1.5.
    penalty_factor : array-like of shape (p,) or dict, optional
        A non-negative multiplier of each column's penalty, or ``{name: factor}`` with 1 for the
        other columns. The factors are rescaled to average 1, and 0 leaves a column unpenalized.
    textbook : bool, default False
        Do not divide the Gaussian ridge term by the response's standard deviation, as R does.

    Attributes
    ----------
    coef_ : numpy.ndarray of shape (p,)
        The coefficients on the columns' own scale.
    intercept_ : float
        The intercept.
    classes_ : numpy.ndarray of shape (2,)
        The two labels of a binomial model. The second is the event.
    """

    def __init__(
        self,
        family: str = "gaussian",
        alpha: float = 1.0,
        lam: float = 0.01,
        *,
        power: float | None = None,
        penalty_factor: VectorLike | Mapping[str, float] | None = None,
        textbook: bool = False,
    ) -> None:
        self.family = family
        self.alpha = alpha
        self.lam = lam
        self.power = power
        self.penalty_factor = penalty_factor
        self.textbook = textbook

    def fit(
        self,
        X: DesignLike,
        y: VectorLike,
        sample_weight: VectorLike | None = None,
        offset: VectorLike | None = None,
    ) -> Self:
        """Fit the model.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The predictors.
        y : array-like of shape (n,)
            The response, or any two labels for the binomial family.
        sample_weight : array-like of shape (n,), optional
            Non-negative row weights.
        offset : array-like of shape (n,), optional
            Added to the linear predictor, such as the logarithm of an exposure.

        Returns
        -------
        PenalizedGLM
            This estimator.
        """
        family, lam = get_family(self.family, self.power), check_float(self.lam, "lam", 0)
        values, response = validate_data(
            self,
            X,
            y,
            accept_sparse="csr",
            dtype=np.float64,
            y_numeric=not _is_classifier(self),
            ensure_min_samples=2,
        )
        weights = check_weights(sample_weight, len(response), "sample_weight")
        _check_aligned(X=X, y=y, sample_weight=sample_weight, offset=offset)
        if _is_classifier(self):
            check_classification_targets(response)
            self.classes_, response = np.unique(response, return_inverse=True)
            class_count = len(self.classes_) if np.ptp(response[weights > 0]) else 1
            if class_count != 2:
                noun = "class" if class_count == 1 else "classes"
                raise InputError(
                    t"Only binary classification is supported, but {Parameter('y')} has "
                    t"{class_count} {noun} in the rows that have weight.",
                    parameter="y",
                    hint="Give it two.",
                )
        names = getattr(self, "feature_names_in_", range(self.n_features_in_))
        path = fit_path(
            NamedMatrix(values, tuple(map(str, names))),
            response,
            family,
            self.alpha,
            lambdas=[lam],
            weights=weights,
            offset=None if offset is None else check_vector(offset, "offset"),
            penalty_factor=self.penalty_factor,
            textbook=self.textbook,
        )
        self.family_, self.layout_ = family, path.layout
        self.intercept_, self.coef_ = float(path.intercepts[0]), np.array(path.coefs[0])
        return self

    def _compute_linear_predictor(
        self, X: DesignLike, offset: VectorLike | None = None
    ) -> FloatArray:
        check_is_fitted(self, "coef_")
        values = validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False)
        values, offsets = self.layout_.check_new_rows(values, offset)
        _check_aligned(X=X, offset=offset)
        return self.intercept_ + values @ self.coef_ + offsets

    def predict(self, X: DesignLike, offset: VectorLike | None = None) -> np.ndarray:
        """Predict each row.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The predictors.
        offset : array-like of shape (n,), optional
            Required if the model was fitted with an offset, and otherwise not allowed.

        Returns
        -------
        numpy.ndarray of shape (n,)
            The predicted means or, for the binomial family, the more likely labels.
        """
        eta = self._compute_linear_predictor(X, offset)
        if _is_classifier(self):
            return self.classes_[(eta > 0).astype(int)]
        return self.family_.apply_inverse_link(eta)

    @available_if(_is_classifier)
    def predict_proba(self, X: DesignLike, offset: VectorLike | None = None) -> FloatArray:
        """Predict the probability of each class. Only a binomial model has this method.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The predictors.
        offset : array-like of shape (n,), optional
            Required if the model was fitted with an offset, and otherwise not allowed.

        Returns
        -------
        numpy.ndarray of shape (n, 2)
            A column for each of `classes_`. The second is the event.
        """
        eta = self._compute_linear_predictor(X, offset)
        return self.family_.apply_inverse_link(np.column_stack([-eta, eta]))

    @available_if(_is_classifier)
    def decision_function(self, X: DesignLike, offset: VectorLike | None = None) -> FloatArray:
        """Predict the log-odds of the event. Only a binomial model has this method.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The predictors.
        offset : array-like of shape (n,), optional
            Required if the model was fitted with an offset, and otherwise not allowed.

        Returns
        -------
        numpy.ndarray of shape (n,)
            The linear predictors.
        """
        return self._compute_linear_predictor(X, offset)

    def score(
        self,
        X: DesignLike,
        y: VectorLike,
        sample_weight: VectorLike | None = None,
        offset: VectorLike | None = None,
    ) -> float:
        """Return the share of deviance explained beyond an intercept and the offset.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The predictors.
        y : array-like of shape (n,)
            The response.
        sample_weight : array-like of shape (n,), optional
            Non-negative row weights.
        offset : array-like of shape (n,), optional
            Required if the model was fitted with an offset, and otherwise not allowed.

        Returns
        -------
        float
            At most 1. It is R² for the Gaussian family. For the binomial it is not the accuracy.
        """
        eta = self._compute_linear_predictor(X, offset)
        _check_aligned(X=X, y=y, sample_weight=sample_weight)
        if _is_classifier(self):
            if not np.isin(np.asarray(y), self.classes_).all():
                raise create_error("y", f"must hold only the classes {self.classes_.tolist()}.")
            y = np.asarray(y) == self.classes_[1]
        weights = check_weights(sample_weight, len(eta), "sample_weight")
        has_weight = weights > 0
        y, weights = self.family_.check_response(y)[has_weight], weights[has_weight]
        offsets = np.zeros(len(y)) if offset is None else check_vector(offset, "offset")[has_weight]
        residual_deviance = weights @ self.family_.compute_deviance_from_eta(y, eta[has_weight])
        null_deviance = _compute_null_deviance(y, self.family_, weights, offsets)
        # As in scikit-learn, a constant response scores 0, so that a search can average it.
        return float(1 - residual_deviance / null_deviance) if null_deviance > 0 else 0.0

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = tags.input_tags.sparse = True
        if _is_classifier(self):
            tags.estimator_type = "classifier"
            tags.classifier_tags = ClassifierTags(multi_class=False)
        else:
            tags.estimator_type, tags.regressor_tags = "regressor", RegressorTags()
            family = _find_family(self)
            tags.target_tags.positive_only = family is not None and family.link_name == "log"
        return tags


def _compute_null_deviance(
    y: FloatArray, family: Family, weights: FloatArray, offset: FloatArray
) -> float:
    """Return the total deviance of the model with only an intercept and the offset."""
    if np.ptp(y) == 0 and (np.ptp(offset) == 0 or np.isinf(family.apply_link(y[0]))):
        return 0.0
    eta = fit_intercept(family, y, weights, offset) + offset
    return float(weights @ family.compute_deviance_from_eta(y, eta))


def _check_aligned(**arguments: DesignLike | None) -> None:
    """Apply `check_same_rows` to scikit-learn's array-likes, which need not have a length."""
    arrays = {
        name: values
        if values is None or is_pandas(values) or is_sparse(values)
        else np.atleast_1d(np.asarray(values))
        for name, values in arguments.items()
    }
    check_same_rows(**arrays)
