"""Lesson 12's R calls, run in real R, against the Python equivalents that it shows beside them."""

import re
from itertools import pairwise

import nbformat
import numpy as np
import pytest

import helpers as h
from helpers.course import CONTENT_DIRECTORY
from tests.lessons import r_session
from tests.lessons.stored_notebooks import read_output_text, read_prose

NOTEBOOK_NAME = "12_reading_r_output"
CELLS = nbformat.read(
    CONTENT_DIRECTORY / "notebooks" / f"{NOTEBOOK_NAME}.ipynb", as_version=4
).cells
BLOCK_CELL_PAIRS = [
    (block, next_cell)
    for cell, next_cell in pairwise(CELLS)
    if cell.cell_type == "markdown"
    for block in r_session.extract_r_blocks(cell.source)
]
R_AND_PYTHON_CALLS = re.findall(
    r"(?m)^\| [^|`]+ \| `([^`]+)` \| `([^`]+)` \|$", read_prose(NOTEBOOK_NAME)
)
NUMBER_PATTERN = r"-?\d+\.?\d*(?:e[-+]\d+)?"

# After a plot: the ends of its horizontal axis, and every piece of text that R drew.
DESCRIBE_PLOT = """
pdf("plot.pdf", compress = FALSE, useKerning = FALSE)
{block}
cat(par("usr")[1:2], "\\n")
invisible(dev.off())
drawn <- grep("Tj$", readLines("plot.pdf", warn = FALSE), value = TRUE, useBytes = TRUE)
cat(sub(".*Tm [(](.*)[)] Tj", "\\\\1", drawn, useBytes = TRUE), sep = "")
"""
MEASURES_SCRIPT = """
for (measure in c("deviance", "mse", "mae", "class")) {
  tuned <- cv.glmnet(x, y > 200, family = "binomial", type.measure = measure,
                     lambda = c(0.1, 0.05), foldid = foldid)
  cat(tuned$name, tuned$cvm[2], "\\n", sep = "|")
}
"""


def run_lesson_in_r(tolerance, directory):
    """Return R's output for each block, each row of TABLE, and MEASURES."""
    setup_script = f"""
    if (packageVersion("glmnet") < "5.0") quit()
    x <- given$x; y <- given$y
    glmnet::glmnet.control(thresh = {tolerance})
    """
    blocks = [
        DESCRIBE_PLOT.format(block=block) if block.startswith("plot") else block
        for block, _ in BLOCK_CELL_PAIRS
    ]
    call_scripts = [
        f"cat(format(as.numeric({r_call}), digits = 12))" for r_call, _ in R_AND_PYTHON_CALLS
    ]
    r_outputs = r_session.run_r_scripts(
        [setup_script, *blocks, *call_scripts, MEASURES_SCRIPT], directory
    )[1:]
    if not r_outputs:
        pytest.skip("lesson 12 shows the output of glmnet 5.0 and later")
    keys = [
        *(block for block, _ in BLOCK_CELL_PAIRS),
        *(r_call for r_call, _ in R_AND_PYTHON_CALLS),
        MEASURES_SCRIPT,
    ]
    return dict(zip(keys, r_outputs, strict=True))


@pytest.fixture(scope="module")
def converged_outputs(tmp_path_factory):
    return run_lesson_in_r(1e-16, tmp_path_factory.mktemp("r"))


@pytest.fixture(scope="module")
def default_tolerance_outputs(tmp_path_factory):
    return run_lesson_in_r(1e-7, tmp_path_factory.mktemp("r"))


@pytest.fixture(scope="module")
def lesson():
    """The lesson's variables, from those of its cells that only compute or print."""
    namespace = {}
    for cell in CELLS:
        if cell.cell_type == "code" and "plot(" not in cell.source:
            exec(cell.source, namespace)
    return namespace


def split_printout(text):
    """Return the tokens of a printout, without its call."""
    return re.sub(r"(?s)^Call:.*?\n\n", "", text.strip()).split()


def get_cell_output(cell):
    return "".join(output.get("text") or output.data["text/plain"] for output in cell.outputs)


def format_test_id(pair):
    return pair[0].strip().splitlines()[-1].strip()[:40]


PRINTOUT_PAIRS = [pair for pair in BLOCK_CELL_PAIRS if not pair[0].startswith(("plot", "predict"))]
PLOT_PAIRS = [pair for pair in BLOCK_CELL_PAIRS if pair[0].startswith("plot")]


def test_stored_outputs_contain_worked_row():
    assert "Df %Dev Lambda 1 0 0.00 4 2 1 55.56 2 3 1 88.89 1" in read_output_text(NOTEBOOK_NAME)


def test_stored_coefficients_have_portable_precision():
    assert not re.search(r"(?<![=\d])\d+\.\d{6,}", read_output_text(NOTEBOOK_NAME))


def test_every_r_block_has_python_equivalent():
    assert len(BLOCK_CELL_PAIRS) >= 13 and all(
        pair.cell_type == "code" for _, pair in BLOCK_CELL_PAIRS
    )
    assert len(R_AND_PYTHON_CALLS) == 10


def is_same_token(actual, expected, **tolerance):
    if not re.fullmatch(f"(s=)?{NUMBER_PATTERN}", actual):
        return actual == expected
    actual, expected = (float(word.removeprefix("s=")) for word in (actual, expected))
    return actual == pytest.approx(expected, **tolerance)


@pytest.mark.parametrize("pair", PRINTOUT_PAIRS, ids=format_test_id)
@pytest.mark.parametrize(
    ("session", "tolerance"),
    [("converged_outputs", {"rel": 5e-4}), ("default_tolerance_outputs", {"rel": 0.2})],
)
def test_printout_matches_r(pair, session, tolerance, request):
    block, cell = pair
    expected = split_printout(request.getfixturevalue(session)[block])
    actual = split_printout(get_cell_output(cell))
    if "..." in actual:
        actual = actual[: actual.index("...")]
        expected = expected[: len(actual)]
    assert len(actual) == len(expected)
    assert not [
        pair for pair in zip(actual, expected, strict=True) if not is_same_token(*pair, **tolerance)
    ]


def test_prediction_matches_r(default_tolerance_outputs):
    ((block, cell),) = [pair for pair in BLOCK_CELL_PAIRS if pair[0].startswith("predict")]
    assert (
        f"Prediction: {float(default_tolerance_outputs[block].split()[-1]):.1f}"
        in get_cell_output(cell)
    )


@pytest.mark.parametrize("pair", PLOT_PAIRS, ids=format_test_id)
def test_plot_axis_matches_r(pair, converged_outputs, lesson):
    block, cell = pair
    axis_limits, plot_text = converged_outputs[block].split("\n")
    (ax,) = eval(cell.source, lesson).figure.axes
    formatter = ax.xaxis.get_major_formatter()
    is_mirrored = ax.xaxis_inverted() and formatter(1, 0).startswith(("-", "−"))
    actual = np.array(ax.get_xlim()) * (-1 if is_mirrored else 1)
    assert actual == pytest.approx(np.array(axis_limits.split(), float), rel=0.01, abs=0.01)
    # R draws the minus, the brackets and the Greek letter as symbols of their own.
    assert ("L1 Norm" in plot_text, "Log" in plot_text, "-Log" in plot_text) == (
        ax.get_xlabel() == "L1 Norm",
        "Log" in ax.get_xlabel(),
        "−Log" in ax.get_xlabel(),
    )


@pytest.mark.parametrize(("r_call", "python_call"), R_AND_PYTHON_CALLS)
def test_tabulated_python_call_matches_r(
    r_call, python_call, converged_outputs, default_tolerance_outputs, lesson
):
    actual = np.ravel(eval(python_call, lesson))
    assert actual == pytest.approx(
        np.array(converged_outputs[r_call].split(), float), rel=1e-3, abs=1e-4
    )
    absolute_tolerance = 1 if "nzero" in r_call else 0.01
    assert actual == pytest.approx(
        np.array(default_tolerance_outputs[r_call].split(), float), rel=0.01, abs=absolute_tolerance
    )


def test_r_binomial_measures_match_prose(converged_outputs, lesson):
    expected = dict(line.split("|")[:2] for line in converged_outputs[MEASURES_SCRIPT].splitlines())
    assert all(name in read_prose(NOTEBOOK_NAME) for name in expected)
    for name, metric in [
        ("Binomial Deviance", "log_loss"),
        ("Mean-Squared Error", "mse"),
        ("Mean Absolute Error", "mae"),
    ]:
        X, y, folds = lesson["X"], lesson["y"] > 200, lesson["foldid"]
        actual = h.cv_grid(X, y, [1], folds, metric, "binomial", lambdas=[0.1, 0.05])
        assert float(expected[name]) == pytest.approx(2 * actual.table["mean"][1], rel=1e-3)


def test_curve_claims_hold_for_most_seeds(lesson):
    claim_results = []
    for seed in range(1, 21):
        grid = h.cv_grid(lesson["X"], lesson["y"], [1], lambdas=lesson["lambdas"], seed=seed)
        nonzero_counts = grid.table.set_index("lam")["nonzero"]
        claim_results.append(
            grid.lambda_1se() > 1
            and nonzero_counts[grid.lambda_1se()] < nonzero_counts[grid.lambda_min()]
        )
    assert np.mean(claim_results) >= 0.9 and lesson["cv"].lambda_1se() > 1


def test_default_r_tolerance_gives_quoted_coefficient(default_tolerance_outputs, converged_outputs):
    (block,) = [block for block, _ in BLOCK_CELL_PAIRS if "s = c(cv" in block]
    for session, expected in [(default_tolerance_outputs, "0.63"), (converged_outputs, "0.75")]:
        coefficient = re.search(r"cholesterol_to_hdl +\. +([\d.]+)", session[block])[1]
        assert f"{float(coefficient):.2f}" == expected and expected in read_prose(NOTEBOOK_NAME)
