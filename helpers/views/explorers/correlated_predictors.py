"""The explorer of selection stability with two correlated predictors."""

import numpy as np

from ...core.formatting import format_significant
from ...core.typing import FloatArray
from ...data import create_random_state
from ...glm import fit_path
from ..axes import compute_limits, set_row_labels
from ..marks import BarCollection, line
from ..style import BLUE, DARK_GREY, ORANGE, canvas, styled
from .parts import Explorer, Slider
from .penalty_controls import create_penalty_sliders
from .sentences import describe_penalty

SAMPLE_COUNT, ROW_COUNT, NEW_ROW_COUNT = 50, 100, 5
COLUMN_NAMES = ["twin A", "twin B", "weak", "useless 1", "useless 2"]
TRUE_COEFS = np.array([0.4, 0.4, 0.15, 0.0, 0.0])
CORRELATIONS = [0, 0.5, 0.8, 0.9, 0.95, 0.99]
ALPHAS = [0, 0.25, 0.5, 0.75, 1]
LAMBDAS = [2, 1, 0.7, 0.5, 0.3, 0.2, 0.15, 0.1, 0.07, 0.05, 0.03, 0.02, 0.01, 0.005]


@styled
def stability(seed: int = 1) -> Explorer:
    """Correlate two predictors, and see which the penalty selects in each of many samples.

    Parameters
    ----------
    seed : int, default 1
        The seed of the 50 simulated samples, each of 100 rows.

    Returns
    -------
    Explorer
        It has the controls "correlation", "lam" and "alpha".
    """
    rng = create_random_state(seed)
    independent_X = rng.standard_normal((SAMPLE_COUNT, ROW_COUNT, len(TRUE_COEFS)))
    noise = rng.standard_normal((SAMPLE_COUNT, ROW_COUNT))
    independent_new_X = rng.standard_normal((NEW_ROW_COUNT, len(TRUE_COEFS)))
    independent_new_X[:, 0] = np.linspace(-1.5, 1.5, NEW_ROW_COUNT)
    parameters_by_setting, new_X = {}, {}
    for correlation in CORRELATIONS:
        X = _correlate_columns(independent_X, correlation)
        new_X[correlation] = _correlate_columns(independent_new_X, correlation)
        for alpha in ALPHAS:
            parameters_by_setting[correlation, alpha] = _estimate_parameters(
                X, X @ TRUE_COEFS + noise, alpha
            )
    view = StabilityView(parameters_by_setting, new_X)
    sliders = create_penalty_sliders(dict.fromkeys(ALPHAS, np.array(LAMBDAS)), alpha=1, lam=0.1)
    return Explorer(
        "Selections and predictions over many samples",
        view.figure,
        view.update,
        moving=view.animated_artists,
        controls={"correlation": Slider("Correlation", CORRELATIONS, initial_value=0.5)} | sliders,
    )


class StabilityView:
    """Selection frequencies, coefficients and predictions. `fits` is by (correlation, alpha)."""

    def __init__(
        self,
        parameters_by_setting: dict[tuple[float, float], FloatArray],
        new_X: dict[float, FloatArray],
    ) -> None:
        self.parameters_by_setting, self.new_X = parameters_by_setting, new_X
        self.figure, (bar_ax, coef_ax, prediction_ax) = canvas(3, height=320, widths=(3, 4, 3))
        set_row_labels(bar_ax, COLUMN_NAMES)
        bar_ax.set(xlim=(0, 100), xlabel="Samples that selected it (%)", title="Selection")
        self.bars = BarCollection(bar_ax)

        limits = compute_limits(
            *(parameters[:, :, 1:3] for parameters in parameters_by_setting.values()), margin=0.03
        )
        coef_ax.set(xlim=limits, ylim=limits, xlabel="Twin A", ylabel="Twin B")
        coef_ax.set_title("The twins' coefficients")
        coef_ax.axhline(0, color=DARK_GREY, lw=0.8)
        coef_ax.axvline(0, color=DARK_GREY, lw=0.8)
        sample_style = {"color": BLUE, "ms": 4.5, "mew": 0, "alpha": 0.55}
        truth_style = {"color": ORANGE, "ms": 9, "mec": "white", "mew": 0.6}
        label = f"One of {SAMPLE_COUNT} simulated samples"
        self.coef_markers = line(coef_ax, "o", label=label, **sample_style)
        true_coef_marker = line(coef_ax, "X", label="Truth", **truth_style)
        true_coef_marker.set_data(TRUE_COEFS[:1], TRUE_COEFS[1:2])

        self.prediction_markers = line(prediction_ax, "o", **sample_style)
        self.true_mean_markers = line(prediction_ax, "X", **truth_style)
        self.row_numbers = np.arange(1, NEW_ROW_COUNT + 1)
        prediction_ax.set(xlim=(0.4, NEW_ROW_COUNT + 0.6), xticks=self.row_numbers)
        prediction_ax.set(xlabel="New row", title="Predictions")
        true_means = [X @ TRUE_COEFS for X in new_X.values()]
        prediction_ax.set_ylim(compute_limits(*true_means, margin=0.3))
        self.animated_artists = [
            self.bars,
            self.coef_markers,
            true_coef_marker,
            self.prediction_markers,
            self.true_mean_markers,
        ]

    def update(self, correlation: float, lam: float, alpha: float) -> str:
        parameters, new_X = (
            self.parameters_by_setting[correlation, alpha][LAMBDAS.index(lam)],
            self.new_X[correlation],
        )
        intercepts, coefs = parameters[:, :1], parameters[:, 1:]
        is_selected, predictions = coefs != 0, intercepts + coefs @ new_X.T
        jitter = np.linspace(-0.25, 0.25, SAMPLE_COUNT)[:, None]
        self.bars.set_values(100 * is_selected.mean(axis=0))
        self.coef_markers.set_data(coefs[:, 0], coefs[:, 1])
        self.prediction_markers.set_data((self.row_numbers + jitter).ravel(), predictions.ravel())
        self.true_mean_markers.set_data(self.row_numbers, new_X @ TRUE_COEFS)
        coef_sd, sum_sd, prediction_sd = (
            format_significant(np.mean(values.std(axis=0, ddof=1)), 2)
            for values in (coefs[:, 0], coefs[:, :2].sum(axis=1), predictions)
        )
        return (
            f"{describe_penalty(alpha, lam)} keeps twin A in {is_selected[:, 0].sum()} of "
            f"{SAMPLE_COUNT} samples, twin B in {is_selected[:, 1].sum()} and both in "
            f"{is_selected[:, :2].all(axis=1).sum()}. From sample to sample, the SD is {coef_sd} "
            f"for A's coefficient, {sum_sd} for the sum of A's and B's, and {prediction_sd} for a "
            "typical prediction."
        )


def _correlate_columns(independent_X: FloatArray, correlation: float) -> FloatArray:
    """Return a copy whose second column has `correlation` with its first."""
    X = independent_X.copy()
    X[..., 1] = correlation * X[..., 0] + np.sqrt(1 - correlation**2) * X[..., 1]
    return X


def _estimate_parameters(X: FloatArray, y: FloatArray, alpha: float) -> FloatArray:
    """Return an array of shape (lambdas, samples, 1 + columns), with the intercept first."""
    paths = [fit_path(*sample, alpha=alpha, lambdas=LAMBDAS) for sample in zip(X, y, strict=True)]
    return np.stack([np.column_stack([path.intercepts, path.coefs]) for path in paths], axis=1)
