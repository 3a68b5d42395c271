"""`Study.compare_challengers`, against slow loops that use only pandas and scikit-learn."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn import metrics
from sklearn.decomposition import PCA
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression, TweedieRegressor
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import helpers as h

PREDICTORS = ["a", "b", "c"]


@pytest.fixture(scope="module")
def frame():
    generator, row_count = np.random.default_rng(3), 400
    frame = pd.DataFrame(generator.normal(size=(row_count, 3)), columns=PREDICTORS)
    eta = 0.6 * frame["a"] - 0.8 * (frame["b"] > 0)
    frame["years"] = generator.uniform(0.3, 2, row_count)
    frame["w"] = generator.uniform(0.5, 3, row_count)
    frame["shift"] = generator.normal(0, 0.4, row_count)
    frame["trials"] = generator.integers(2, 9, row_count)
    frame["amount"] = eta + generator.normal(size=row_count)
    frame["claims"] = generator.poisson(np.exp(eta) * frame["years"])
    frame["cost"] = generator.gamma(2, np.exp(eta) / 2)
    frame["loss"] = frame["cost"] * frame["claims"]
    frame["lapse"] = generator.binomial(1, 1 / (1 + np.exp(-eta)))
    frame["share"] = generator.binomial(frame["trials"], 1 / (1 + np.exp(-eta))) / frame["trials"]
    frame["family"] = np.arange(row_count) // 4
    frame["month"] = np.arange(row_count) // 10
    return frame


def create_study(frame, response, family="gaussian", **options):
    options = {"predictors": PREDICTORS, "folds": 3, "alphas": [1], "progress": False} | options
    return h.Study(frame, response, family, **options)


def iterate_folds(study, frame):
    training = frame.loc[study.train_rows]
    for fold in range(study.spec.folds):
        yield training[study.fold_ids != fold], training[study.fold_ids == fold]


def test_tuned_tree_matches_nested_loop_with_exposure_weights_and_imputation(frame):
    frame = frame.assign(a=frame["a"].mask(frame.index.isin([5, 90, 170])))
    study = create_study(frame, "claims", "poisson", exposure="years", weights="w")
    tree = DecisionTreeRegressor(criterion="poisson", min_samples_leaf=25, random_state=0)
    result = study.compare_challengers({"Tree": tree}, {"Tree": {"max_depth": [1, 2, 4]}})

    def predict(fitting, held_out, depth):
        weights, is_known = fitting["w"] * fitting["years"], fitting["a"].notna()
        median = np.quantile(
            fitting["a"][is_known], 0.5, weights=weights[is_known], method="inverted_cdf"
        )
        model = DecisionTreeRegressor(**tree.get_params() | {"max_depth": depth})
        rate = fitting["claims"] / fitting["years"]
        model.fit(fitting[PREDICTORS].fillna(median), rate, sample_weight=weights)
        return model.predict(held_out[PREDICTORS].fillna(median)) * held_out["years"]

    def score(rows, predicted):
        predicted = predicted[rows.index]
        return metrics.mean_poisson_deviance(rows["claims"], predicted, sample_weight=rows["w"])

    depths, predictions = [], []
    for fold, (fitting, held_out) in enumerate(iterate_folds(study, frame), start=1):
        inner_fold_ids = h.make_folds(len(fitting), 3, seed=study.spec.seed)
        inner_scores = {
            depth: score(
                fitting,
                pd.concat(
                    predict(fitting[inner_fold_ids != k], fitting[inner_fold_ids == k], depth)
                    for k in range(3)
                ),
            )
            for depth in (1, 2, 4)
        }
        depths.append(min(inner_scores, key=inner_scores.get))
        predictions.append(predict(fitting, held_out, depths[-1]))
        assert result.fold_scores["Tree"][fold] == pytest.approx(score(held_out, predictions[-1]))
    expected = pd.concat(predictions)[study.train_rows]
    assert result.choices["Tree"]["max_depth"].tolist() == depths
    np.testing.assert_allclose(result.predictions["Tree"], expected)
    assert result.scores["Tree"] == pytest.approx(score(frame.loc[study.train_rows], expected))
    difference = result.scores["Tree"] - study.compare().candidate_pooled
    assert result.table.loc["Tree", "difference"] == pytest.approx(difference)
    assert result.get_pair("Tree").pooled_difference == pytest.approx(difference)
    assert study.assessment is None


def create_glm(power):
    return TweedieRegressor(power=power, alpha=0, solver="newton-cholesky", tol=1e-10)


LOGISTIC = LogisticRegression(alpha=0, solver="newton-cholesky", tol=1e-10)
PCA_PIPELINE = make_pipeline(
    StandardScaler(), "passthrough", make_pipeline(PCA(), LinearRegression())
)


@pytest.mark.parametrize(
    ("response", "family", "options", "estimator"),
    [
        ("amount", "gaussian", {"weights": "w", "offset": "shift", "metric": "rmse"}, PCA_PIPELINE),
        ("amount", "gaussian", {"time": "month", "metric": "mae"}, LinearRegression()),
        ("amount", "gaussian", {"screen": 2}, LinearRegression()),
        ("claims", "poisson", {"exposure": "years", "offset": "shift"}, create_glm(1)),
        ("cost", "gamma", {"weights": "w", "offset": "shift"}, create_glm(2)),
        ("loss", "tweedie", {"exposure": "years", "offset": "shift"}, create_glm(1.5)),
        ("lapse", "binomial", {"weights": "w", "event": 0}, LOGISTIC),
        ("lapse", "binomial", {"metric": "auc"}, LOGISTIC),
        ("share", "binomial", {"weights": "trials"}, LOGISTIC),
    ],
)
def test_scikit_learn_glm_equals_unpenalized_baseline(frame, response, family, options, estimator):
    result = create_study(frame, response, family, **options).compare_challengers({"X": estimator})
    for table in (result.fold_scores, result.predictions):
        np.testing.assert_allclose(table["X"], table["Unpenalized GLM"], rtol=1e-5, atol=1e-7)


@pytest.mark.parametrize("option", ["groups", "time"])
def test_inner_and_outer_folds_respect_groups_and_time(frame, option):
    column, splits = frame[{"groups": "family", "time": "month"}[option]], []

    class RecordingRegressor(DummyRegressor):
        def fit(self, X, y):
            self.rows_ = X.index
            return super().fit(X, y)

        def predict(self, X):
            splits.append((self.rows_, X.index))
            return super().predict(X)

    study = create_study(frame, "amount", **{option: column.name})
    study.compare_challengers({"X": RecordingRegressor()}, {"X": {"strategy": ["mean", "median"]}})
    assert len(splits) == 3 * (3 * 2 + 1)
    for fitting_rows, held_out_rows in splits:
        assert not {*fitting_rows, *held_out_rows} & set(study.test_rows)
        assert not set(column[fitting_rows]) & set(column[held_out_rows])
        if option == "time":
            assert column[fitting_rows].max() < column[held_out_rows].min()


def test_tuning_maximizes_auc(frame):
    study = create_study(frame, "lapse", "binomial", metric="auc")
    tree = DecisionTreeClassifier(max_depth=2)
    result = study.compare_challengers({"Tree": tree}, {"Tree": {"ccp_alpha": [1.0, 0.0]}})
    assert result.choices["Tree"]["ccp_alpha"].tolist() == [0, 0, 0]


def test_unseeded_forest_is_reproducible_and_not_modified(frame):
    forest = make_pipeline(RandomForestRegressor(3))
    first, second = (
        create_study(frame, "amount", workers=workers).compare_challengers({"Forest": forest})
        for workers in (1, 2)
    )
    pd.testing.assert_frame_equal(first.predictions, second.predictions)
    assert forest[0].random_state is None
    assert not hasattr(forest[0], "estimators_")


def test_impossible_poisson_means_are_failures(frame):
    study = create_study(frame, "claims", "poisson")
    challengers = {
        "Deep": DecisionTreeRegressor(),
        "Negative": DummyRegressor(strategy="constant", constant=-1),
        "Tuned": DecisionTreeRegressor(),
        "All deep": DecisionTreeRegressor(),
    }
    grids = {"Tuned": {"max_depth": [None, 1]}, "All deep": {"max_depth": [30, 40]}}
    result = study.compare_challengers(challengers, grids)
    predictions = result.predictions
    zero_count = ((predictions["Deep"] == 0) & (predictions["actual"] > 0)).sum()
    assert result.impossible_counts == {"Deep": zero_count, "Negative": len(predictions)}
    assert list(result.failures) == ["Deep", "Negative", "All deep"]
    assert result.table.loc[list(result.failures)].isna().all(axis=None)
    assert result.unscorable_setting_counts == {"Tuned": 3}
    assert result.choices["Tuned"]["max_depth"].tolist() == [1, 1, 1]
    assert all(name in repr(result) and name in h.plot(result).alt for name in challengers)
    with pytest.raises(h.InputError) as error:
        result.get_pair("Deep")
    assert error.value.value == "Deep"


def test_probability_of_zero_is_counted_and_clipped(frame):
    study = create_study(frame, "lapse", "binomial", metric="log_loss")
    result = study.compare_challengers({"Deep": DecisionTreeClassifier()})
    y, probability = result.predictions["actual"], result.predictions["Deep"]
    assert result.impossible_counts == {"Deep": (probability == 1 - y).sum()}
    expected = metrics.log_loss(y, probability.clip(1e-5, 1 - 1e-5))
    assert result.scores["Deep"] == pytest.approx(expected)
    assert "0.00001" in repr(result)


@pytest.mark.parametrize("direction", ["backward", "forward"])
@pytest.mark.parametrize("criterion", ["aic", "bic"])
def test_stepwise_matches_greedy_statsmodels_loop(frame, direction, criterion):
    frame = frame.assign(zone=np.resize(list("pqr"), len(frame)))
    terms = {*PREDICTORS, "zone", "shift"}
    study = create_study(frame, "claims", "poisson", exposure="years", predictors=sorted(terms))
    result = study.compare_challengers({"X": h.workflow.Stepwise(direction, criterion)})

    def fit(rows, selected_terms):
        formula = "claims ~ " + " + ".join(["1", *selected_terms])
        return smf.glm(formula, rows, family=sm.families.Poisson(), exposure=rows["years"]).fit()

    def compute_criterion(rows, selected_terms):
        model = fit(rows, selected_terms)
        return model.aic if criterion == "aic" else model.bic_llf

    for fold, (fitting, held_out) in enumerate(iterate_folds(study, frame), start=1):
        selected_terms, previous_terms = terms if direction == "backward" else set(), None
        while selected_terms != previous_terms:
            previous_terms, candidate_terms = (
                selected_terms,
                selected_terms if direction == "backward" else terms - selected_terms,
            )
            candidate_term_sets = [
                selected_terms,
                *(selected_terms ^ {term} for term in candidate_terms),
            ]
            selected_terms = min(
                candidate_term_sets, key=lambda option: compute_criterion(fitting, option)
            )
        assert set(result.choices["X"]["terms"][fold]) == selected_terms
        expected = fit(fitting, selected_terms).predict(held_out, exposure=held_out["years"])
        np.testing.assert_allclose(result.predictions["X"][held_out.index], expected, rtol=1e-6)


def test_stepwise_without_terms_scores_as_intercept(frame):
    study = create_study(frame, "claims", "poisson", exposure="years", predictors=["c"])
    result = study.compare_challengers({"X": h.workflow.Stepwise(criterion="bic")})
    assert result.choices["X"]["nonzero"].tolist() == [0, 0, 0]
    assert result.scores["X"] == pytest.approx(result.null_score)


def test_stepwise_separation_is_failure(frame):
    study = create_study(frame.assign(lapse=frame["a"] + frame["b"] > 0), "lapse", "binomial")
    result = study.compare_challengers({"X": h.workflow.Stepwise("forward")})
    assert list(result.failures["X"]) == list(result.failures["Unpenalized GLM"]) == [1, 2, 3]
    assert not result.impossible_counts


def test_backward_stepwise_with_more_coefficients_than_rows_is_failure():
    study = h.Study(h.data.simulate(40, 30).frame, "y", folds=3, alphas=[0], lambdas=[1])
    result = study.compare_challengers({"X": h.workflow.Stepwise("backward")})
    assert list(result.failures["X"]) == [1, 2, 3]


TREE = DecisionTreeRegressor()


@pytest.mark.parametrize(
    ("options", "challengers", "grids", "parameter"),
    [
        ({}, TREE, None, "challengers"),
        ({}, {}, None, "challengers"),
        ({"family": "tweedie"}, {"X": h.workflow.Stepwise()}, None, "family"),
        ({}, {"X": h.workflow.Stepwise()}, {"X": {"criterion": ["aic"]}}, "param_grids"),
        ({}, {"X": DecisionTreeRegressor}, None, "challengers"),
        ({}, {"Penalized GLM": TREE}, None, "challengers"),
        ({}, {"X": PCA()}, None, "challengers"),
        ({}, {"X": DecisionTreeClassifier()}, None, "challengers"),
        ({}, {"X": DecisionTreeRegressor(max_depth=-1)}, None, "challengers"),
        ({"weights": "w"}, {"X": KNeighborsRegressor()}, None, "challengers"),
        ({"family": "binomial"}, {"X": LinearSVC()}, None, "challengers"),
        ({"family": "binomial", "offset": "shift"}, {"X": LOGISTIC}, None, "offset"),
        ({}, {"X": TREE}, {"max_depth": [1, 2]}, "param_grids"),
        ({}, {"X": TREE}, {"X": {"max_depth": 2}}, "param_grids"),
        ({}, {"X": TREE}, {"X": {"depth": [2]}}, "param_grids"),
        ({}, {"X": TREE}, {"X": {"max_depth": range(1, 1002)}}, "param_grids"),
    ],
)
def test_compare_challengers_rejects_invalid_input(frame, options, challengers, grids, parameter):
    with pytest.raises(h.InputError) as error:
        create_study(frame, "lapse", **options).compare_challengers(challengers, grids)
    assert error.value.parameter == parameter
