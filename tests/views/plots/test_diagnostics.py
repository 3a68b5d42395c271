"""The drawing of a GLM's diagnostic plots. Their coordinates are compared with R in tests/glm."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import helpers as h
from tests.glm.r_cases import TABLE

FIT = h.fit_glm(TABLE, "count ~ x + z", "poisson")


def test_plot_draws_four_panels_by_default():
    picture = h.plot(FIT)
    titles = [ax.get_title() for ax in picture.figure.axes]
    assert titles == [
        "Residuals vs Fitted",
        "Q-Q Residuals",
        "Scale-Location",
        "Residuals vs Leverage",
    ]
    assert picture.png.startswith(b"\x89PNG")


def test_single_panel_shows_residuals_and_extreme_rows():
    [ax] = h.plot(FIT, "residuals").figure.axes
    residuals = FIT.compute_residuals("pearson")
    assert_allclose(np.sort(ax.lines[0].get_ydata()), np.sort(residuals))
    assert {int(text.get_text()) for text in ax.texts} == set(residuals.abs().nlargest(3).index)


@pytest.mark.parametrize("formula", ["cost ~ 1", "cost ~ factor(k)", "cost ~ x + I(z == z_max)"])
def test_plot_handles_tied_values_and_leverage_one(formula):
    figure = h.plot(h.fit_glm(TABLE.assign(z_max=TABLE["z"].max()), formula)).figure
    assert all(np.isfinite(line.get_xydata()).all() for ax in figure.axes for line in ax.lines)


def test_large_fit_omits_hidden_points_but_not_extremes():
    x, noise = np.random.default_rng(1).normal(size=(2, 70_000))
    fit = h.fit_glm(pd.DataFrame({"x": x, "y": x + noise}), "y ~ x")
    plotted_residuals = h.plot(fit, "residuals").figure.axes[0].lines[0].get_ydata()
    assert len(plotted_residuals) < 35_000
    assert plotted_residuals.max() == fit.compute_residuals("pearson").max()


def test_plot_rejects_saturated_fit():
    with pytest.raises(h.InputError):
        h.plot(h.fit_glm(TABLE.head(2), "cost ~ x"))
