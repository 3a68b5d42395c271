"""The coordinates of R's four diagnostic plots for a GLM."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
lazy from scipy.special import ndtri
lazy from statsmodels.nonparametric.smoothers_lowess import lowess

from ..core.typing import FloatArray, IntArray
from .inference import GLMFit

DIAGNOSTIC_KINDS = ("residuals", "qq", "scale_location", "leverage")
EXTREME_ROW_COUNT = 3
# As in R's `lowess`: each local fit's share of the rows, and the share of the range between fits.
SMOOTHER_SPAN, SMOOTHER_STEP = 2 / 3, 0.01


@dataclass(frozen=True, eq=False)
class DiagnosticPoints:
    """The points of one plot. Rows of weight 0 have none, nor have undefined residuals.

    Attributes
    ----------
    x, y : numpy.ndarray of shape (n,)
        The coordinates.
    index : pandas.Index
        The rows' labels.
    extreme_positions : numpy.ndarray of int
        The positions of the three points that R labels, the most extreme first.
    """

    x: FloatArray
    y: FloatArray
    index: pd.Index
    extreme_positions: IntArray

    def smooth(self) -> tuple[FloatArray, FloatArray]:
        """Return the vertices of R's red line: `lowess`, without robustness iterations."""
        if len(self.x) < 3 or np.ptp(self.x) <= 1e-9 * np.abs(self.x).max():
            return np.zeros(0), np.zeros(0)
        with np.errstate(all="ignore"):
            step = SMOOTHER_STEP * np.ptp(self.x)
            x, y = lowess(self.y, self.x, frac=SMOOTHER_SPAN, it=0, delta=step).T
        return x, y

    def fit_quartile_line(self) -> tuple[float, float]:
        """Return the intercept and the slope of the Q-Q plot's line through the quartiles."""
        probabilities = np.array([0.25, 0.75])
        x, y = ndtri((1 + probabilities) / 2), np.quantile(self.y, probabilities)
        slope = (y[1] - y[0]) / (x[1] - x[0])
        return float(y[0] - slope * x[0]), float(slope)


def compute_diagnostic_points(fit: GLMFit, kind: str) -> DiagnosticPoints:
    """Return the points that R 4.5 draws in the plot `kind`, one of `DIAGNOSTIC_KINDS`."""
    residuals = fit.compute_residuals(
        "deviance" if kind == "qq" else "pearson", standardized=kind != "residuals"
    )
    is_plotted = (fit.inputs.data.weights > 0) & np.isfinite(residuals.to_numpy())
    x, y = fit.solution.eta[is_plotted], residuals.to_numpy()[is_plotted]
    extremeness = np.abs(y)
    if kind == "qq":
        x, y = _compute_half_normal_quantiles(extremeness), extremeness
    elif kind == "scale_location":
        y = np.sqrt(extremeness)
    elif kind == "leverage":
        x, extremeness = (
            fit.leverage.to_numpy()[is_plotted],
            fit.cooks_distance.to_numpy()[is_plotted],
        )
    extreme_positions = np.argsort(-extremeness, kind="stable")[:EXTREME_ROW_COUNT]
    return DiagnosticPoints(x, y, residuals.index[is_plotted], extreme_positions)


def _compute_half_normal_quantiles(values: FloatArray) -> FloatArray:
    """Return the quantile for each value's rank, at the probabilities of R's `ppoints`."""
    count = len(values)
    rank_offset = 3 / 8 if count <= 10 else 1 / 2
    ranks = np.argsort(np.argsort(values, kind="stable")) + 1
    return ndtri((1 + (ranks - rank_offset) / (count + 1 - 2 * rank_offset)) / 2)
