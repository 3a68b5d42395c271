"""The explorer of a regression tree's depth, against a penalized GLM."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeRegressor

from ...core.typing import FloatArray
from ...data import policies
from ...model_selection import Split, cross_validate, cv_grid, make_folds, make_splits
from ...stats import rmse
from ..axes import compute_limits
from ..marks import line
from ..style import BLUE, DARK_GREY, GREY, ORANGE, canvas, styled
from .parts import Choice, Explorer, Slider

DEPTHS = list(range(1, 13))
FOLD_COUNT = 5
# The extra severity of a driver under YOUNG_AGE whose vehicle is worth over HIGH_VALUE.
INTERACTION_SIZES = {"straight lines": 0.0, "with an interaction": 15.0}
YOUNG_AGE, HIGH_VALUE, PROFILE_AGE = 40, 25, 35
PROFILE_VALUES = np.linspace(12, 50, 191)


@styled
def challenger(seed: int = 1) -> Explorer:
    """Grow a regression tree, and compare its errors with a ridge GLM's on the same five folds.

    Parameters
    ----------
    seed : int, default 1
        The seed of the 1,000 simulated policies.

    Returns
    -------
    Explorer
        It has the controls "depth", from 1 to 12, and "truth", which is "straight lines" or
        "with an interaction".
    """
    view = DepthView({name: _fit_models(size, seed) for name, size in INTERACTION_SIZES.items()})
    return Explorer(
        "A tree's depth against the GLM",
        view.figure,
        view.update,
        moving=view.animated_artists,
        controls={
            "depth": Slider("Tree depth", DEPTHS, initial_value=2),
            "truth": Choice("Truth", list(INTERACTION_SIZES)),
        },
    )


@dataclass(frozen=True, eq=False)
class DepthFits:
    """Both models on one portfolio. A profile is the mean severity at `PROFILE_VALUES`."""

    true_profile: FloatArray
    glm_profile: FloatArray
    glm_rmse: float
    tree_profiles: list[FloatArray]
    leaf_counts: list[int]
    training_rmses: list[float]
    held_out_rmses: list[float]


def _fit_models(interaction_size: float, seed: int) -> DepthFits:
    portfolio = policies(seed=seed)

    def compute_interaction(rows: pd.DataFrame) -> FloatArray:
        is_affected = (rows["driver_age"] < YOUNG_AGE) & (rows["vehicle_value"] > HIGH_VALUE)
        return interaction_size * is_affected.to_numpy()

    X, y = portfolio.X.to_numpy(), portfolio.y.to_numpy() + compute_interaction(portfolio.X)
    typical_values = {
        **portfolio.X.median(),
        "driver_age": PROFILE_AGE,
        "vehicle_value": PROFILE_VALUES,
    }
    profile = pd.DataFrame(typical_values)
    intercept, *slopes = portfolio.truth
    fold_ids = make_folds(len(y), FOLD_COUNT)
    splits = make_splits(fold_ids)

    def predict_fold(split: Split) -> FloatArray:
        """Return a row of predictions for each depth, and a last row for the GLM."""
        X_fitting, y_fitting = X[split.fitting_rows], y[split.fitting_rows]
        X_held_out = X[split.held_out_rows]
        predictions = [tree.predict(X_held_out) for tree in _fit_trees(X_fitting, y_fitting)]
        return np.array([*predictions, _predict_ridge(X_fitting, y_fitting, X_held_out)])

    held_out_y = np.concatenate([y[split.held_out_rows] for split in splits])
    predictions = np.hstack(cross_validate(predict_fold, splits))
    *held_out_rmses, glm_rmse = (rmse(held_out_y, row) for row in predictions)
    trees = _fit_trees(X, y)
    return DepthFits(
        true_profile=intercept + profile.to_numpy() @ slopes + compute_interaction(profile),
        glm_profile=_predict_ridge(X, y, profile.to_numpy()),
        glm_rmse=glm_rmse,
        tree_profiles=[tree.predict(profile.to_numpy()) for tree in trees],
        leaf_counts=[int(tree.get_n_leaves()) for tree in trees],
        training_rmses=[rmse(y, tree.predict(X)) for tree in trees],
        held_out_rmses=held_out_rmses,
    )


def _fit_trees(X: FloatArray, y: FloatArray) -> list[DecisionTreeRegressor]:
    return [DecisionTreeRegressor(max_depth=depth, random_state=0).fit(X, y) for depth in DEPTHS]


def _predict_ridge(X: FloatArray, y: FloatArray, X_new: FloatArray) -> FloatArray:
    grid = cv_grid(X, y, alphas=[0], folds=FOLD_COUNT, progress=False)
    return grid.paths[0].predict(X_new, grid.lambda_min())


class DepthView:
    """One driver's predictions by vehicle value, beside the errors at each depth."""

    def __init__(self, fits: dict[str, DepthFits]) -> None:
        self.fits = fits
        self.figure, (profile_ax, error_ax) = canvas(2, height=330)
        profiles = [
            [fit.true_profile, fit.glm_profile, *fit.tree_profiles] for fit in fits.values()
        ]
        profile_ax.set(xlim=PROFILE_VALUES[[0, -1]], ylim=compute_limits(*profiles))
        profile_ax.set(xlabel="Vehicle value", ylabel="Mean severity ($000)")
        profile_ax.set_title(f"A {PROFILE_AGE}-year-old driver, otherwise typical")
        errors = [[*fit.training_rmses, *fit.held_out_rmses, fit.glm_rmse] for fit in fits.values()]
        error_ax.set(xlim=compute_limits(DEPTHS), ylim=compute_limits(*errors), xticks=DEPTHS)
        error_ax.set(xlabel="Tree depth", ylabel="RMSE ($000)")
        error_ax.set_title("Held-out and training errors")
        self.true_line = line(profile_ax, "--", color=DARK_GREY, lw=1.2, label="Truth")
        self.glm_line = line(profile_ax, color=BLUE, label="Ridge GLM")
        self.tree_line = line(profile_ax, color=ORANGE, drawstyle="steps-mid", label="Tree")
        self.glm_error_line = line(error_ax, color=BLUE)
        self.held_out_line = line(error_ax, color=ORANGE)
        self.training_line = line(error_ax, ":", color=GREY, label="Tree, on its training rows")
        self.depth_markers = line(error_ax, "o", color="white", mec=DARK_GREY, mew=1.5, ms=7)
        self.animated_artists = [*profile_ax.lines, *error_ax.lines]

    def update(self, depth: int, truth: str) -> str:
        fit, index = self.fits[truth], DEPTHS.index(depth)
        training_rmse, held_out_rmse = fit.training_rmses[index], fit.held_out_rmses[index]
        self.true_line.set_data(PROFILE_VALUES, fit.true_profile)
        self.glm_line.set_data(PROFILE_VALUES, fit.glm_profile)
        self.tree_line.set_data(PROFILE_VALUES, fit.tree_profiles[index])
        self.glm_error_line.set_data([DEPTHS[0], DEPTHS[-1]], [fit.glm_rmse] * 2)
        self.held_out_line.set_data(DEPTHS, fit.held_out_rmses)
        self.training_line.set_data(DEPTHS, fit.training_rmses)
        self.depth_markers.set_data([depth] * 2, [training_rmse, held_out_rmse])
        best_depth = DEPTHS[int(np.argmin(fit.held_out_rmses))]
        return (
            f"At depth {depth} the tree has {fit.leaf_counts[index]} leaves. Its RMSE is "
            f"{training_rmse:.2f} on its training rows and {held_out_rmse:.2f} on held-out rows, "
            f"where the GLM's is {fit.glm_rmse:.2f}. The tree's held-out error is lowest at depth "
            f"{best_depth}."
        )
