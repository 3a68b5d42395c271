"""The explorer of the lasso as credibility, with a current plan as the complement."""

import numpy as np

from ...data import create_random_state
from ...glm import fit_path
from ..axes import compute_limits, set_log_scale, set_row_labels
from ..marks import line
from ..style import BLUE, DARK_GREY, GREY, LIGHT_GREY, ORANGE, canvas, styled
from .parts import Explorer, Slider

# For each territory: years of exposure, plan relativity, true relativity. The first is the base.
TERRITORIES = {
    "A": (8000, 1.0, 1.0),
    "B": (3000, 1.1, 1.5),
    "C": (2500, 0.8, 0.8),
    "D": (2000, 1.0, 0.65),
    "E": (1200, 1.3, 1.3),
    "F": (800, 0.9, 0.9),
    "G": (500, 1.5, 1.5),
    "H": (400, 1.2, 1.2),
    "I": (300, 0.7, 0.7),
    "J": (200, 1.4, 1.4),
    "K": (150, 1.1, 1.1),
    "L": (150, 1.6, 1.6),
}
BASE_RATE = 0.1
LAMBDAS = [1e-4, 2e-4, 5e-4, 1e-3, 1.5e-3, 2e-3, 3e-3, 4e-3, 5e-3, 7e-3, 0.01, 0.015, 0.02, 0.03]


@styled
def credibility(seed: int = 1) -> Explorer:
    """Move λ, and see a lasso's relativities move between the data and the current plan.

    Claims are simulated for 12 territories with 150 to 8,000 years of exposure. The plan is wrong
    about territories B and D, and right about the others. The model is a Poisson lasso with the
    logarithm of the plan as its offset. Its error is the RMSE of its rates against the true rates,
    weighted by exposure.

    Parameters
    ----------
    seed : int, default 1
        From 0 to 2**32 - 1. It determines the claims.

    Returns
    -------
    Explorer
        It has the control "lam", from 0.0001 to 0.03, and the buttons "The data", "Nearest the
        truth" and "The plan".
    """
    view = CredibilityView(seed)
    best_lambda = LAMBDAS[int(view.rmses.argmin())]
    return Explorer(
        "Relativities between the data and the plan",
        view.figure,
        view.update,
        moving=[view.relativity_markers, view.error_marker],
        controls={"lam": Slider("λ", LAMBDAS, initial_value=LAMBDAS[1])},
        buttons={
            "The data": lambda _: {"lam": LAMBDAS[0]},
            "Nearest the truth": lambda _: {"lam": best_lambda},
            "The plan": lambda _: {"lam": LAMBDAS[-1]},
        },
    )


class CredibilityView:
    """The relativities of `TERRITORIES`, and their error, at each of `LAMBDAS`."""

    def __init__(self, seed: int) -> None:
        exposure, plan, truth = np.array(list(TERRITORIES.values())).T
        observed_rates = create_random_state(seed).poisson(BASE_RATE * truth * exposure) / exposure
        dummies, offset = np.eye(len(TERRITORIES))[:, 1:], np.log(BASE_RATE * plan)
        path = fit_path(
            dummies, observed_rates, "poisson", lambdas=LAMBDAS, weights=exposure, offset=offset
        )
        rates = np.array([path.predict(dummies, lam, offset=offset) for lam in LAMBDAS])
        self.relativities = rates / rates[:, :1]
        self.is_adjusted = np.array([path.at(lam)[1] != 0 for lam in LAMBDAS])
        squared_errors = (rates - BASE_RATE * truth) ** 2
        self.rmses = 1000 * np.sqrt(np.average(squared_errors, axis=1, weights=exposure))

        self.figure, (level_ax, error_ax) = canvas(2, height=400, widths=[3, 2])
        self.rows, observed_relativities = (
            np.arange(len(TERRITORIES)),
            observed_rates / observed_rates[0],
        )
        level_ax.hlines(self.rows, plan, observed_relativities, color=LIGHT_GREY, lw=2)
        level_ax.plot(plan, self.rows, "s", color=ORANGE, mfc="white", ms=10, label="Plan")
        level_ax.plot(
            observed_relativities, self.rows, "o", color=GREY, mfc="white", ms=10, label="Data"
        )
        level_ax.plot(truth, self.rows, "|", color=DARK_GREY, ms=17, mew=1.5, label="Truth")
        self.relativity_markers = line(level_ax, "o", color=BLUE, ms=6, label="Lasso")
        set_row_labels(
            level_ax, [f"{name}: {years:,} years" for name, (years, *_) in TERRITORIES.items()]
        )
        level_ax.set(
            xlim=compute_limits(plan, observed_relativities, truth, self.relativities),
            xlabel="Relativity to territory A",
            title="The territories",
        )
        error_ax.plot(LAMBDAS, self.rmses, "-", color=BLUE)
        error_ax.set(
            xlim=(LAMBDAS[0] / 2, LAMBDAS[-1] * 2),
            ylim=(0, 1.1 * self.rmses.max()),
            xlabel="λ (log scale)",
            ylabel="RMSE (claims per 1,000 years)",
            title="Error against the truth",
        )
        set_log_scale(error_ax)
        self.error_marker = line(error_ax, "o", color=BLUE, ms=8)

    def update(self, lam: float) -> str:
        index = LAMBDAS.index(lam)
        self.relativity_markers.set_data(self.relativities[index], self.rows)
        self.error_marker.set_data([lam], [self.rmses[index]])
        is_adjusted = self.is_adjusted[index]
        return (
            f"The lasso moves {is_adjusted.sum()} of the {len(is_adjusted)} relativities off the "
            f"plan. Territory B's is {self.relativities[index, 1]:.2f}, where the plan has "
            f"{TERRITORIES['B'][1]:.2f}. The rates miss the truth by an RMSE of "
            f"{self.rmses[index]:.1f} claims per 1,000 years."
        )
