"""Static figures, checked through the values that their artists hold."""

import base64
import inspect
import io
import subprocess
import sys
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
import pytest
from PIL import Image

import helpers as h
from helpers.views.axes import compute_limits
from helpers.views.plots import registry
from tests.views.artists import get_bar_ends, get_bars_by_label, get_line_data
from tests.views.outputs import capture_outputs

# Two uncorrelated columns with SDs 1 and 10: the lasso takes lambda off each effect, 3 and 2.
X = pd.DataFrame({"a": [-1, -1, 1, 1], "b": [-10, 10, -10, 10]})
y = 100 + 3 * X.a + 0.2 * X.b
CANDIDATES = {
    "alpha": [0, 0.5, 1],
    "lam": [0.18, 0.12, 0.08],
    "mean": [118, 112, 115],
    "se": [8, 8, 9],
}


@pytest.fixture(scope="module")
def study():
    frame = h.data.motor(2000).frame
    options = {"exposure": "exposure", "exclude": ["cost"], "alphas": [0, 1], "progress": False}
    return h.Study(frame, "claims", "poisson", **options)


def test_path_coefficients_are_per_standard_deviation():
    path = h.fit_path(X, y, lambdas=[4, 2.5, 1])
    figure = h.plot(path).figure
    assert get_line_data(figure, "a")[0].tolist() == [4, 2.5, 1]
    assert get_line_data(figure, "a")[1] == pytest.approx([0, 0.5, 2])
    assert get_line_data(figure, "b")[1] == pytest.approx([0, 0, 1])
    (ax,) = h.plot(path, "coefficients", lam=1.5, unit="$").figure.axes
    assert get_bars_by_label(ax) == pytest.approx({"a": 1.5, "b": 0.5})
    assert ax.get_xlabel() == "Coefficient ($ per SD)"


def test_relativities_use_round_step_for_wide_column():
    path = h.fit_path(X * [3, 2], np.exp(0.5 * X.a + 0.01 * X.b), "gamma")
    bars = get_bars_by_label(h.plot(path, "relativities", lam=0).figure.axes[0])
    assert bars == pytest.approx({"a": np.exp(0.5 / 3), "b (+10)": np.exp(0.05)})


def test_grid_curves_match_table(study):
    grid = study.tune()
    lasso = grid.curve(1)
    assert get_line_data(h.plot(grid).figure, "α = 1")[1].tolist() == lasso["mean"].tolist()
    figure = h.plot(grid, alpha=1).figure
    assert get_line_data(figure, "lambda.1se")[0][0] == grid.lambda_1se(1)
    band = figure.axes[0].collections[0].get_paths()[0].vertices[:, 1]
    assert band[: len(lasso)] == pytest.approx(lasso["mean"] - lasso["se"])


@pytest.mark.filterwarnings("error")
def test_grid_omits_infinite_score_without_warning():
    X, y = h.data.policies(100)
    X.iloc[0, 0], X.iloc[1, 2] = 10**7, 10**9
    grid = h.cv_grid(X, y.abs().round(), [0, 1], family="poisson", progress=False)
    assert np.isinf(grid.table["mean"]).any()
    for picture in (h.plot(grid), h.r.plot(grid, 0), h.explore(grid).set(alpha=0, lam=0).picture()):
        assert picture.png and np.isfinite(picture.figure.axes[-1].get_ylim()).all()


def test_rule_matches_hand_calculation():
    picture = h.plot(h.one_se(CANDIDATES))
    actual = [
        get_line_data(picture.figure, name)[1][0] for name in ("Minimum", "Threshold", "Choice")
    ]
    assert actual == [112, 120, 118] and "threshold is 120" in picture.alt


def test_paired_folds_match_hand_calculation():
    comparison = h.paired_folds([0.42, 0.31, 0.38, 0.29], [0.35, 0.34, 0.30, 0.33], metric="rmse")
    picture = h.plot(comparison, names=("Baseline", "Lasso"), unit="$000")
    score_ax, difference_ax = picture.figure.axes
    assert get_bar_ends(difference_ax, 0, vertical=True) == pytest.approx([-0.07, 0, -0.08, 0])
    assert get_bar_ends(difference_ax, 1, vertical=True) == pytest.approx([0, 0.03, 0, 0.04])
    assert "$000" in score_ax.get_ylabel() and "Lasso is better in 2 of 4" in picture.alt


def test_paired_folds_treat_higher_auc_as_better():
    figure = h.plot(h.paired_folds([0.7, 0.8], [0.75, 0.7], metric="auc")).figure
    assert get_line_data(figure, "Candidate better")[1][:2].tolist() == [0.7, 0.75]


def test_paired_folds_omit_bar_and_mean_for_failed_fold():
    picture = h.plot(h.paired_folds([1, None], [0.5, 0.7], failures=[None, "separated"]))
    legend_labels = [text.get_text() for text in picture.figure.legends[0].get_texts()]
    assert "Baseline failed: no score" in legend_labels and "Mean difference" not in legend_labels
    assert get_bar_ends(picture.figure.axes[1], vertical=True).tolist() == [-0.5, 0]


def test_stability_includes_rarely_selected_columns():
    stability = h.selection_stability({"B": [1] * 5 + [0] * 5, "A": [1] * 6 + [0] * 4})
    (ax,) = h.plot(stability).figure.axes
    assert list(get_bars_by_label(ax).items()) == [("A", 60), ("B", 50)]
    wide_stability = h.selection_stability(2.0 * (np.arange(10)[:, None] < np.r_[[10] * 40, 1:11]))
    shares = get_bar_ends(h.plot(wide_stability).figure.axes[0])
    assert (len(shares), shares.max(), shares.min()) == (20, 100, 10)


def test_actual_expected_applies_exposure_and_weights():
    figure = h.views.actual_expected(
        [1, 0, 2, 4], [0.2, 0.4, 2, 1], exposure=[1, 2, 2, 1], bins=2
    ).figure
    assert get_line_data(figure, "Expected")[1] == pytest.approx([0.2, 1])
    assert get_line_data(figure, "Actual")[1] == pytest.approx([1 / 3, 2])
    figure = h.views.actual_expected([1, 5], [2, 2], weights=[3, 1]).figure
    assert get_line_data(figure, "Actual")[1].tolist() == [2]


def check_picture(picture):
    image = Image.open(io.BytesIO(picture.png)).convert("RGB")
    assert image.width <= 840 and min(image.getpixel((0, image.height - 1))) > 250
    assert 1000 < len(picture.png) < 40_000 and len(picture.alt) > 30
    assert picture.figure.axes[0].get_xlabel() or picture.figure.axes[0].get_ylabel()


@pytest.mark.parametrize(
    "kind",
    [
        "cv",
        "folds",
        "path",
        "coefficients",
        "relativities",
        "compare",
        "stability",
        "actual_expected",
    ],
)
def test_study_plot_does_not_assess(study, kind):
    check_picture(h.plot(study, kind))
    assert study.assessment is None


def test_model_monitoring_and_assessment_plots_match_results():
    frame = h.data.motor(3000).frame.drop(columns="cost")
    study = h.Study(frame, "claims", "poisson", exposure="exposure", alphas=[0], progress=False)
    bars = get_bars_by_label(h.plot(study.model).figure.axes[0])
    assert bars == pytest.approx(np.exp(study.model.coef.iloc[1:]).to_dict())
    monitoring = study.model.monitor(frame[frame.driver == "young"])
    assert get_bars_by_label(h.plot(monitoring).figure.axes[0]) == pytest.approx(
        monitoring.shift.psi.to_dict()
    )
    test_frame = frame.loc[study.test_rows]
    rate = get_line_data(h.plot(study.assess(), bins=1).figure, "Actual")[1]
    assert rate == pytest.approx([test_frame.claims.sum() / test_frame.exposure.sum()])


def test_charts_draw_input_values():
    long_table = pd.DataFrame({"n": [10, 1, 1, 10], "gap": [2.0, 5, 7, 3], "rule": list("aabb")})
    picture = h.views.curves(long_table, "n", "gap", by="rule", log_x=True, mark_y={"truth": 4})
    assert get_line_data(picture.figure, "rule = a")[1].tolist() == [5, 2]
    check_picture(picture)
    assert "rule = b goes from 7 to 3" in picture.alt and "truth at 4" in picture.alt
    assert (
        "against n: gap goes from 5 to 2" in h.views.curves(long_table.set_index("n").gap[:2]).alt
    )
    picture = h.views.distributions({"leaky": [1, 2, 3, 4, 10], "honest": [2]}, xlabel="MSE")
    assert get_line_data(picture.figure, "Mean")[0].tolist() == [4]
    assert get_line_data(picture.figure, "Middle half")[0].tolist() == [2, 4]
    (ax,) = h.views.histogram([0, 0, 1, 4], bins=2).figure.axes
    assert ax.patches[0].get_data().values.tolist() == [3, 1]
    assert get_bars_by_label(h.views.bars({"a": 2, "b": -1}).figure.axes[0]) == {"a": 2, "b": -1}
    assert "correlation −1" in h.views.scatter([1, 2, 3], [6, 4, 2]).alt
    picture = h.views.coefficients(pd.Series({"(Intercept)": 9, "a": 1, "b": 0, "c": -3}), top=2)
    assert (
        get_bars_by_label(picture.figure.axes[0]) == {"a": 1, "c": -3} and "2 of 3" in picture.title
    )


@pytest.mark.parametrize("scale", [1e-9, 1e-3, 1, 1e4, 1e9, 1e14])
def test_tick_labels_are_short_and_distinct(scale):
    picture = h.views.scatter(scale * np.array([-1, 2]), scale * np.array([1, 1.01]))
    for axis in picture.figure.axes[0].xaxis, picture.figure.axes[0].yaxis:
        labels = [label.get_text() for label in axis.get_ticklabels()]
        assert len(set(labels)) == len(labels) and max(map(len, labels)) <= 9


def test_picture_escapes_names_and_accepts_alt_text(tmp_path):
    name = '_"><b>$\\bad$'
    picture = h.views.curves({name: [1, 2], "b": [2, 1]}, title=name)
    assert "<b>" not in picture.html and repr(picture) == f"<Figure: {name}>"
    assert picture.figure.legends[0].get_texts()[0].get_text() == name
    assert h.views.bars({"a": 1}, alt="A secret.").html.startswith('<img alt="A secret."')
    picture.save(tmp_path / "figure.svg")
    assert b"<svg" in (tmp_path / "figure.svg").read_bytes()


def test_styled_isolates_matplotlib_settings():
    expected = h.views.bars({"a": 1}).png
    with matplotlib.rc_context({"figure.facecolor": "black", "font.size": 30}):
        assert h.views.bars({"a": 1}).png == expected
        assert matplotlib.rcParams["font.size"] == 30


def test_plot_of_paired_folds_does_not_import_solver():
    code = (
        "import sys, helpers as h; h.plot(h.paired_folds([1, 2], [2, 1])).png; h.explorers.rmse();"
        "assert not {'numba', 'matplotlib.pyplot', 'statsmodels'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: h.plot(X), "h.views.curves"),
        (lambda: h.plot(h.fit_path(X, y), "coeficients"), "Did you mean 'coefficients'"),
        (lambda: h.plot(h.fit_path(X, y), bins=3), "`bins` is not an option"),
        (lambda: h.plot(h.fit_path(X, y), lam="lambda.min"), "finite number"),
        (lambda: h.views.bars({"a": 1}).save("figure.pgn"), "Did you mean"),
        (lambda: h.plot(h.fit_path(X, y), "coefficients"), "lam="),
        (lambda: h.plot(h.fit_path(X, y), "relativities", lam=1), "log link"),
        (lambda: h.plot(h.fit_path(X, y, lambdas=[0])), "no λ above 0"),
        (lambda: h.views.curves(X, "A"), "Did you mean 'a'"),
        (lambda: h.views.curves(X, "a", log_x=True), "positive on a log axis"),
        (lambda: h.views.bars({}), "empty"),
        (lambda: h.views.bars(range(101)), "maximum is 100"),
        (lambda: h.views.scatter([1, 2], [1]), "rows"),
        (lambda: h.views.distributions({"a": [1, np.nan]}), "missing"),
    ],
)
def test_plot_rejects_invalid_input(call, message):
    with pytest.raises(h.InputError, match=message):
        call()


def test_compute_limits_applies_margin():
    assert compute_limits([10, 30], margin=0) == (10, 30)
    assert compute_limits([10, 30], margin=0.1) == (8, 32)
    assert compute_limits([10, 10], margin=0) == (9, 11)


@pytest.mark.parametrize("seed", range(3))
def test_truncated_relativities_are_those_farthest_from_one(seed):
    # A rare level has a small standardized coefficient, however large its relativity.
    rng = np.random.default_rng(seed)
    levels = pd.DataFrame(rng.random((400, 8)) < np.geomspace(0.02, 0.5, 8)).add_prefix("level")
    coefs = np.linspace(1.0, 0.65, 8) * rng.choice([-1, 1], 8)
    path = h.fit_path(levels * 1.0, np.exp(levels @ coefs).astype(float), "gamma")
    picture = h.plot(path, "relativities", lam=0, top=3)
    expected = dict(zip(levels.columns[:3], np.exp(coefs[:3]), strict=True))
    assert get_bars_by_label(picture.figure.axes[0]) == pytest.approx(expected, rel=1e-4)
    assert picture.title.endswith("the 3 farthest from 1 of 8 kept")


def test_picture_is_displayed_as_png_with_alt_text():
    picture = h.views.bars({"<b>": 1})
    image, description = capture_outputs(picture)
    assert set(image.data) == {"image/png", "text/plain"}
    assert base64.b64decode(image.data["image/png"]) == picture.png
    assert image.metadata == {"image/png": {"alt": picture.alt, "width": 700}}
    assert description.data["text/plain"] == picture.alt
    assert "<b>" not in description.data["text/html"]


def test_picture_with_missing_glyphs_is_displayed_as_svg():
    data, _ = h.views.bars({"年齢": 1}).to_mimebundle()
    assert "年齢</text>" in data["image/svg+xml"]


def test_register_plot_dispatches_on_new_type_and_subclass():
    class Result:
        pass

    class DerivedResult(Result):
        pass

    @registry.register_plot(Result, "bars", "top")
    def plot_result(result, options):
        return h.views.bars({"top": options.top})

    assert get_bars_by_label(h.plot(DerivedResult(), top=3).figure.axes[0]) == {"top": 3}


def test_plot_signature_matches_plot_options():
    assert list(inspect.signature(h.plot).parameters)[2:] == list(vars(registry.PlotOptions()))


def test_plot_of_stored_model_does_not_import_solver():
    file = Path(__file__).parents[2] / "formats" / "model_v1.json"
    code = (
        "import sys, helpers as h; h.plot(h.load_model(sys.argv[1])).png;"
        "assert 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code, file], check=True)
