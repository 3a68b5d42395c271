"""Properties of every explorer in `h.explorers`, and the values that each draws."""

import base64
import io
import itertools
import re
import subprocess
import sys
from functools import cache

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from PIL import Image
from sklearn.linear_model import ElasticNet, Lasso, LinearRegression
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import helpers as h
from tests.views.artists import get_bar_ends, get_bars_by_label, get_line_data
from tests.views.outputs import WIDGET_MIME_TYPE, capture_outputs

X, y = h.data.policies(200)
RESULT_FACTORIES = {
    "path": lambda: h.fit_path(X, y),
    "wide path": lambda: h.fit_path(*h.data.simulate(60, 300)),
    "grid": lambda: h.cv_grid(X, y),
    "grid with zero": lambda: h.cv_grid(X, y, [0, 1], lambdas=[10, 1, 0.1, 0]),
    "auc grid": lambda: h.cv_grid(X, y > y.median(), [0.5], 5, "auc", "binomial"),
    "study": lambda: h.Study(X.assign(cost=y), "cost", progress=False),
}
EXPLORER_NAMES = [*h.explorers.__all__, *RESULT_FACTORIES]


@cache
def create_explorer(name):
    explorer = (
        h.explore(RESULT_FACTORIES[name]())
        if name in RESULT_FACTORIES
        else getattr(h.explorers, name)()
    )
    assert explorer.widget
    return explorer, dict(explorer.state)


def reset_explorer(name):
    explorer, initial_state = create_explorer(name)
    return explorer.set(**initial_state)


def read_widget_pixels(explorer):
    png = base64.b64decode(bytes(explorer.widget.image.value).split(b",")[1])
    return np.asarray(Image.open(io.BytesIO(png)))


def get_axes_state(explorer):
    return [(ax.get_xlim(), ax.get_ylim(), ax.get_title("left")) for ax in explorer.figure.axes]


@pytest.mark.parametrize("name", EXPLORER_NAMES)
def test_control_changes_image_reversibly(name):
    explorer = reset_explorer(name)
    initial_pixels, caption, initial_state = (
        read_widget_pixels(explorer),
        explorer.widget.caption.value,
        dict(explorer.state),
    )
    for key in explorer.controls:
        control = explorer.widget.inputs[key]
        assert control.description
        frames = []
        for index in (0, len(control.options) - 1):
            control.index = index
            assert explorer.state[key] == control.value
            frames.append((read_widget_pixels(explorer), explorer.widget.caption.value))
        assert frames[0][0].shape == frames[1][0].shape
        assert (frames[0][0] != frames[1][0]).any() and {frames[0][1], frames[1][1]} != {caption}, (
            key
        )
        assert (read_widget_pixels(explorer.set(**initial_state)) == initial_pixels).all(), key


@pytest.mark.parametrize("name", EXPLORER_NAMES)
def test_extreme_states_have_sentence_and_fixed_axes(name):
    explorer = reset_explorer(name)
    axes = {}
    for ends in itertools.product((0, -1), repeat=len(explorer.widget.inputs)):
        for key, end in zip(explorer.controls, ends, strict=True):
            control = explorer.widget.inputs[key]
            control.index = end % len(control.options)
        assert (
            20 < len(explorer.sentence) < 400 and explorer.sentence in explorer.widget.image.tooltip
        )
        assert not re.search(r"\b(nan|None|undefined)\b", explorer.sentence)
        # Each scene's axes are cached, so marks on changed axes would be misread.
        assert get_axes_state(explorer) == axes.setdefault(
            explorer.state.get(explorer.scene), get_axes_state(explorer)
        )
        assert name in ("test_set", "leakage") or "test" not in explorer.sentence


@pytest.mark.parametrize("name", ["constraint", "cross_validation", "separation"])
def test_reported_values_stay_within_axis_limits(name):
    explorer = reset_explorer(name)
    for ends in itertools.product((0, -1), repeat=len(explorer.widget.inputs)):
        for key, end in zip(explorer.controls, ends, strict=True):
            control = explorer.widget.inputs[key]
            control.index = end % len(control.options)
        ax = explorer.figure.axes[1]
        if name == "separation":
            (low, high), values = ax.get_xlim(), ax.lines[-1].get_xdata()
        else:
            (low, high), values = ax.get_ylim(), [item.get_ydata() for item in ax.lines[:2]]
        values = np.hstack(values)
        assert low <= np.nanmin(values) and np.nanmax(values) <= high, explorer.state


def test_constraint_reports_small_coefficient_as_nonzero():
    explorer = reset_explorer("constraint").set(lam=1.4, alpha=0.3, correlation=-0.8)
    assert "and −0.000122." in explorer.sentence and "neither is zero" in explorer.sentence


def test_sentence_notes_rule_at_largest_lambda():
    explorer = reset_explorer("cross_validation").set(folds=5)
    assert "no larger λ was tried" in explorer.set(alpha=0).press("lambda.1se").sentence
    assert "was tried" not in explorer.set(alpha=1).press("lambda.1se").sentence


@pytest.mark.parametrize("name", EXPLORER_NAMES)
def test_outputs_hold_widget_and_png_with_alt_text(name):
    explorer = reset_explorer(name)
    image, caption = capture_outputs(explorer)
    assert set(image.data) == {WIDGET_MIME_TYPE, "image/png", "text/plain"}
    assert image.data["text/plain"] == f"<Explorer: {explorer.title}>"
    assert image.metadata["image/png"]["alt"] == explorer.alt
    assert len(image.data["image/png"]) < 70_000
    assert WIDGET_MIME_TYPE in caption.data and caption.data["text/plain"] == explorer.sentence
    for button in explorer.widget.buttons.values():
        button.click()
        assert {key: item.value for key, item in explorer.widget.inputs.items()} == explorer.state


def test_rmse_matches_hand_calculation():
    explorer = reset_explorer("rmse")
    _, square_ax, score_ax = explorer.figure.axes
    assert get_bar_ends(square_ax, vertical=True).tolist() == [1, 1, 4, 4]
    assert "RMSE is 1.5811" in explorer.sentence
    explorer.set(p1=12, p3=14, p4=11)
    assert get_bar_ends(score_ax, vertical=True) == pytest.approx([0.8660, 0.75], abs=1e-4)
    assert "both 0" in explorer.set(p2=8, p3=15, p4=10).sentence


def test_log_loss_matches_hand_calculation():
    explorer = reset_explorer("log_loss")
    assert "sum to 1.6015, so the log loss is 0.4004" in explorer.sentence
    explorer.set(p1=0.75, p2=0.2, p3=0.7, p4=0.25)
    costs = sum(get_bar_ends(explorer.figure.axes[1], kind, vertical=True) for kind in (0, 1))
    assert costs == pytest.approx(-np.log([0.75, 0.8, 0.7, 0.75]))
    assert get_line_data(explorer.figure, "Mean cost: the log loss")[1] == pytest.approx(
        0.2888, abs=1e-4
    )


def compute_sklearn_losses(model, fold_ids):
    pipeline = make_pipeline(StandardScaler(), model)
    folds = PredefinedSplit(fold_ids)
    return -cross_val_score(pipeline, X, y, cv=folds, scoring="neg_mean_squared_error")


def test_penalty_matches_sklearn():
    fold_ids = np.arange(200) % 5
    explorer = h.explorers.penalty(X, y, folds=fold_ids, textbook=True).set(lam=0.5, alpha=0.3)
    model = ElasticNet(0.5, l1_ratio=0.3, tol=1e-12, max_iter=10**5)
    X_scaled = StandardScaler().fit_transform(X)
    expected = dict(zip(X, model.fit(X_scaled, y).coef_, strict=True))
    assert get_bars_by_label(explorer.figure.axes[0]) == pytest.approx(expected, abs=1e-5)
    training_mse = np.mean((y - model.predict(X_scaled)) ** 2)
    for label, error in (
        ("Training", training_mse),
        ("CV mean", compute_sklearn_losses(model, fold_ids).mean()),
    ):
        lambdas, scores = get_line_data(explorer.figure, label)
        assert scores[lambdas == 0.5] == pytest.approx([error], rel=1e-5)
    assert explorer.set(alpha=0).state["lam"] == 0.5


def test_rule_buttons_select_lambda_of_current_alpha():
    grid, explorer = RESULT_FACTORIES["grid"](), reset_explorer("grid")
    for alpha in grid.alphas:
        explorer.widget.inputs["alpha"].value = alpha
        assert [lam for _, lam in explorer.widget.inputs["lam"].options] == sorted(
            grid.curve(alpha).lam
        )
        for name, lam in (("lambda.min", grid.lambda_min), ("lambda.1se", grid.lambda_1se)):
            explorer.widget.buttons[name].click()
            assert explorer.widget.inputs["lam"].value == lam(alpha)
            assert get_line_data(explorer.figure, name)[0][0] == lam(alpha)
            assert re.search(f"This λ is .*{name}", explorer.sentence)


@pytest.mark.parametrize(
    ("alpha", "coefs", "expected_text"),
    [(1, (1, 0), "a diamond, at a corner"), (0, (1, 0.4), "a circle"), (0.5, (1, 0.2), "bulging")],
)
def test_constraint_contours_meet_at_hand_calculated_fit(alpha, coefs, expected_text):
    explorer = reset_explorer("constraint").set(lam=1, alpha=alpha, correlation=0)
    assert np.ravel(get_line_data(explorer.figure, "Penalized")) == pytest.approx(coefs, abs=1e-7)
    assert expected_text in explorer.sentence
    edge = np.vstack([coefs, explorer.figure.axes[0].patches[0].get_xy()])
    penalties = alpha * np.abs(edge).sum(1) + (1 - alpha) * (edge**2).sum(1) / 2
    assert np.ptp(penalties) < 1e-6
    ellipse = np.column_stack(get_line_data(explorer.figure, "Equal training error"))
    assert np.ptp(np.linalg.norm(np.vstack([coefs, ellipse]) - [2, 0.8], axis=1)) < 1e-6


def test_cross_validation_fold_scores_match_sklearn():
    explorer = h.explorers.cross_validation(X, y, folds=[4, 10], alphas=[1]).set(lam=0.5)
    for folds in (4, 10):
        losses = compute_sklearn_losses(
            Lasso(0.5, tol=1e-12, max_iter=10**5), h.make_folds(200, folds)
        )
        dots, whisker, _ = explorer.set(folds=folds).figure.axes[1].lines
        assert dots.get_ydata() == pytest.approx(losses, rel=1e-5)
        se = losses.std(ddof=1) / np.sqrt(folds)
        assert whisker.get_ydata()[:2] == pytest.approx(losses.mean() + [-se, se], rel=1e-5)


@pytest.mark.parametrize(
    ("errors", "prefer", "threshold", "eligible", "choice"),
    [
        (1, "ridge", 120, 3, 118),
        (0.5, "ridge", 116, 2, 112),
        (0.5, "lasso", 116, 2, 115),
        (0, "lasso", 112, 1, 112),
    ],
)
def test_one_se_applies_threshold_and_preference(errors, prefer, threshold, eligible, choice):
    figure = reset_explorer("one_se").set(errors=errors, prefer=prefer).figure
    assert get_line_data(figure, "Threshold")[1][0] == threshold
    assert len(get_line_data(figure, "Eligible")[1]) == eligible
    assert get_line_data(figure, "Choice")[1].tolist() == [choice]


def test_one_se_default_threshold_matches_rule():
    grid = RESULT_FACTORIES["grid"]()
    figure = h.explorers.one_se(grid).set(prefer="sparse").figure
    assert get_line_data(figure, "Choice")[0].tolist() == [h.one_se(grid, "sparse").choice.lam]


def test_paired_differences_match_sklearn():
    fold_ids = np.arange(200) % 5
    explorer = h.explorers.paired(X, y, folds=fold_ids).set(lam=0.5, alpha=1)
    lasso_losses = compute_sklearn_losses(Lasso(0.5, tol=1e-12, max_iter=10**5), fold_ids)
    differences = lasso_losses - compute_sklearn_losses(LinearRegression(), fold_ids)
    winning_differences, losing_differences = (
        get_bar_ends(explorer.figure.axes[1], kind, vertical=True) for kind in (0, 1)
    )
    assert winning_differences == pytest.approx(np.minimum(differences, 0), abs=1e-4)
    assert losing_differences == pytest.approx(np.maximum(differences, 0), abs=1e-4)
    assert f"in {(differences < 0).sum()} of 5 folds" in explorer.sentence
    mean = get_line_data(explorer.set(view="unpaired").figure, "Mean difference")[1][0]
    assert mean == pytest.approx(differences.mean(), abs=1e-4)


def test_paired_omits_differences_when_baseline_fails():
    explorer = h.explorers.paired(*h.data.simulate(30, 40), folds=3, alphas=[1])
    assert "failed in 3 of 3 folds" in explorer.sentence
    assert not get_bar_ends(explorer.figure.axes[1], vertical=True).any()


def test_relativities_range_from_statsmodels_fit_to_one():
    motor, explorer = h.data.motor(), reset_explorer("relativities")
    fit = sm.GLM(
        motor.y, sm.add_constant(motor.X), sm.families.Poisson(), offset=motor.offset
    ).fit()
    unpenalized_relativities = np.exp(fit.params.iloc[1:])
    assert get_line_data(explorer.figure, "Unpenalized")[0] == pytest.approx(
        unpenalized_relativities.to_numpy(), rel=1e-5
    )
    bar_ax = explorer.figure.axes[0]
    explorer.set(lam=0, alpha=0)
    assert get_bars_by_label(bar_ax) == pytest.approx(unpenalized_relativities.to_dict(), rel=0.01)
    explorer.set(lam=100, alpha=1)
    assert set(get_bar_ends(bar_ax)) == {1}


def test_r_plot_axis_direction_leaves_coefficients_unchanged():
    explorer = reset_explorer("r_plot").set(lam=6.4)
    initial_bars = get_bars_by_label(explorer.figure.axes[1])
    assert (
        "−Log(λ) is −1.86" in explorer.sentence and np.count_nonzero([*initial_bars.values()]) == 4
    )
    assert ", Log(λ) is 1.86" in explorer.set(axis="Log(λ)").sentence
    assert get_bars_by_label(explorer.figure.axes[1]) == initial_bars


def test_explore_study_starts_at_choice_without_assessment():
    study = h.Study(X.assign(cost=y), "cost", rule="one_se", prefer="sparse", progress=False)
    assert h.explore(study).state == {"lam": study.choice.lam, "alpha": study.choice.alpha}
    assert study.assessment is None


def test_caption_escapes_column_name():
    frame = pd.DataFrame({"<i>$\\bad$": X.mileage})
    explorer = h.explorers.relativities(h.cv_grid(frame, y.abs(), [0], family="gamma"))
    assert "<i>" in explorer.sentence
    assert (
        "<i>" not in capture_outputs(explorer)[1].data["text/html"] + explorer.widget.caption.value
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: h.explore(X), "a path, a grid or a study"),
        (lambda: h.explorers.penalty(X), "both `X` and `y`"),
        (lambda: h.explorers.relativities(RESULT_FACTORIES["grid"]()), "log link"),
        (lambda: h.explorers.relativities(columns=["vehicle[sport]"]), r"vehicle\[sports\]"),
        (lambda: h.explorers.rmse(range(9), range(9)), "maximum is 8"),
        (lambda: h.explorers.log_loss([1, 0], [80, 30]), "percentages"),
        (lambda: reset_explorer("penalty").set(lamda=1), "Did you mean 'lam'"),
        (lambda: reset_explorer("penalty").set(lam="big"), "one finite number"),
        (lambda: reset_explorer("penalty").press("lambda_min"), "Did you mean 'lambda.min'"),
    ],
)
def test_explorer_rejects_invalid_input(call, message):
    with pytest.raises(h.InputError, match=message):
        call()


def test_sentence_claims_improvement_only_beyond_one_standard_error():
    grid = h.cv_grid(*h.data.diabetes(), [1], progress=False)
    explorer, claims = h.explore(grid), set()
    for candidate in grid.table.itertuples():
        is_claimed = "does better" in explorer.set(lam=candidate.lam).sentence
        assert is_claimed == (candidate.mean > grid.best.mean + grid.best.se), candidate
        claims.add(is_claimed)
    assert claims == {True, False}


@pytest.mark.parametrize("name", ["leakage", "test_set"])
def test_sentence_reports_only_positive_optimism(name):
    explorer = reset_explorer(name)
    states = [state for state in explorer.iterate_states() if state.get("draw", 1) == 1]
    sentences = " ".join(explorer.render_frame(state).sentence for state in states)
    percentages = re.findall(r"(\S+)% (?:off|too low)", sentences)
    assert percentages and all(float(text.replace("−", "-")) > 0 for text in percentages)


def test_iterate_states_lists_each_candidate_once():
    table = RESULT_FACTORIES["grid"]().table
    states = [(state["alpha"], state["lam"]) for state in reset_explorer("grid").iterate_states()]
    assert sorted(states) == sorted(zip(table["alpha"], table["lam"], strict=True))


@pytest.mark.parametrize("name", EXPLORER_NAMES)
def test_render_frame_matches_set_and_keeps_state(name):
    explorer = reset_explorer(name)
    initial_frame, state = explorer.frame, next(explorer.iterate_states())
    frame = explorer.render_frame(state)
    assert explorer.frame is initial_frame and frame.state == state != initial_frame.state
    explorer.set(**state)
    assert explorer.sentence == frame.sentence
    assert (read_widget_pixels(explorer) == np.asarray(frame.image)).all()


def test_explorer_renders_without_ipython_or_ipywidgets():
    code = (
        "import sys, helpers as h; h.explorers.rmse().set(p1=9).picture().png;"
        "assert not {'IPython', 'ipywidgets'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_truncated_bar_panel_states_its_ranking():
    explorer, path = reset_explorer("wide path"), RESULT_FACTORIES["wide path"]()
    magnitudes = np.abs(path.standardized[1:])
    shares = pd.Series((magnitudes / magnitudes.sum(axis=1, keepdims=True)).mean(0), path.names)
    ax = explorer.figure.axes[0]
    assert list(get_bars_by_label(ax)) == list(shares.nlargest(18).index)
    assert "18 of 300" in ax.get_title("left") and "largest per SD" in ax.get_title("left")
