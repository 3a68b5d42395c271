"""The explorer of backward selection's charge for each parameter."""

import math

import numpy as np

from ...data import simulate
from ...glm import fit_glm, select_stepwise
from ..axes import compute_limits, set_row_labels
from ..marks import BarCollection, line
from ..style import BLUE, DARK_GREY, GREY, ORANGE, SKY_BLUE, canvas, styled
from .parts import Explorer, Slider

ROW_COUNT, PREDICTOR_COUNT, CORRELATION = 100, 12, 0.5
TRUE_COEFS = [0.8, 0.5, 0.3, 0.2, 0.15]
PENALTY_BY_CRITERION = {"AIC": 2.0, "BIC": math.log(ROW_COUNT)}
PENALTIES_PER_COEFFICIENT = sorted(
    [0, 0.25, 0.5, 1, 1.5, 3, 6, 8, 10, 15, 20, *PENALTY_BY_CRITERION.values()]
)


@styled
def stepwise(seed: int = 1) -> Explorer:
    """Run backward selection with each charge for a parameter, where the truth is known.

    There are 100 simulated Gaussian rows and 12 correlated predictors, of which 5 have an effect.
    The error on new rows is the exact expected value under the true model.

    Parameters
    ----------
    seed : int, default 1
        From 0 to 2**32 - 1. It determines the rows.

    Returns
    -------
    Explorer
        It has the control "k", from 0 to 20, and the buttons "AIC" and "BIC".
    """
    view = StepwiseView(seed)
    return Explorer(
        "Backward selection and the charge for each parameter",
        view.figure,
        view.update,
        moving=[view.bars, view.markers],
        controls={
            "k": Slider(
                "Charge k", PENALTIES_PER_COEFFICIENT, initial_value=PENALTY_BY_CRITERION["AIC"]
            )
        },
        buttons={
            "AIC": lambda _: {"k": PENALTY_BY_CRITERION["AIC"]},
            "BIC": lambda _: {"k": PENALTY_BY_CRITERION["BIC"]},
        },
    )


class StepwiseView:
    """The selected coefficients, and the training and expected errors, at each penalty."""

    def __init__(self, seed: int) -> None:
        data = simulate(ROW_COUNT, PREDICTOR_COUNT, CORRELATION, seed=seed, coefs=TRUE_COEFS)
        full_fit = fit_glm(data.frame, "y ~ .", "gaussian")
        fits = [select_stepwise(full_fit, k=k).fit for k in PENALTIES_PER_COEFFICIENT]
        estimates = np.array(
            [fit.coefficients["estimate"].reindex(data.truth.index, fill_value=0) for fit in fits]
        )
        self.coefs, self.truth = estimates[:, 1:], data.truth.to_numpy()[1:]
        indices, coef_errors = np.arange(PREDICTOR_COUNT), self.coefs - self.truth
        covariance = CORRELATION ** np.abs(indices[:, None] - indices)
        # The noise has variance 1. The true intercept and the predictors' means are 0.
        self.expected_mse = (
            1 + estimates[:, 0] ** 2 + (coef_errors @ covariance * coef_errors).sum(axis=1)
        )
        self.training_mse = np.array([fit.deviance / ROW_COUNT for fit in fits])

        self.figure, (coef_ax, error_ax) = canvas(2, height=350)
        self.bars = BarCollection(coef_ax, color=SKY_BLUE, label="Estimate")
        coef_ax.plot(self.truth, indices, "|", color=DARK_GREY, ms=15, mew=2, label="Truth")
        self.bars.set_alpha(0.7)
        set_row_labels(coef_ax, list(data.X.columns))
        coef_ax.set(xlim=compute_limits(self.coefs, self.truth, 0), xlabel="Coefficient")
        coef_ax.set_title("The selected model")
        error_ax.plot(
            PENALTIES_PER_COEFFICIENT, self.expected_mse, ".-", color=BLUE, label="New rows"
        )
        error_ax.plot(
            PENALTIES_PER_COEFFICIENT, self.training_mse, ".--", color=ORANGE, label="Training rows"
        )
        for name, k in PENALTY_BY_CRITERION.items():
            error_ax.axvline(k, color=GREY, ls=":", lw=1)
            error_ax.text(k + 0.2, 0.95, name, transform=error_ax.get_xaxis_transform())
        error_ax.set(xlabel="Charge for each parameter, k", ylabel="MSE", title="Its error")
        error_ax.margins(y=0.12)
        self.markers = line(error_ax, "o", color=DARK_GREY, mfc="none", ms=10, mew=1.5)

    def update(self, k: float) -> str:
        index = PENALTIES_PER_COEFFICIENT.index(k)
        training_mse, expected_mse = self.training_mse[index], self.expected_mse[index]
        self.bars.set_values(self.coefs[index])
        self.markers.set_data([k, k], [training_mse, expected_mse])
        is_kept, is_real = self.coefs[index] != 0, self.truth != 0
        return (
            f"A charge of {k:.3g} keeps {(is_kept & is_real).sum()} of the {is_real.sum()} real "
            f"predictors and {(is_kept & ~is_real).sum()} of the {(~is_real).sum()} useless ones. "
            f"The MSE is {training_mse:.3f} in training and {expected_mse:.3f} on new rows."
        )
