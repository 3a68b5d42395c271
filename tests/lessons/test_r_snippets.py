"""Every R block of every lesson runs in real R, with only the objects that its prose names."""

import re

import pytest

from helpers.course import list_notebooks
from tests.lessons import r_session
from tests.lessons.stored_notebooks import read_cells

NOTEBOOK_NAMES = [path.stem for path in list_notebooks("notebooks")]
RESET_SCRIPT = """
rm(list = setdiff(ls(), "given"))
if ("package:glmnet" %in% search()) detach("package:glmnet")
"""


def build_r_scripts(name):
    """Return a lesson's R blocks, each prefixed with the variables that its cell names."""
    scripts = []
    for cell in read_cells(name, "markdown"):
        quoted_names = ", ".join(f'"{word}"' for word in re.findall(r"`(\w+)`", cell.source))
        assignments = (
            f"for (.n in intersect(c({quoted_names}), names(given))) assign(.n, given[[.n]])\n"
        )
        if "zeros and ones" in cell.source:
            assignments += "y <- as.numeric(given$y > 200)\n"
        scripts += [assignments + block for block in r_session.extract_r_blocks(cell.source)]
    return scripts


@pytest.fixture(scope="module")
def r_outputs(tmp_path_factory):
    """The stdout of each lesson's R code."""
    scripts = ["\n".join([RESET_SCRIPT, *build_r_scripts(name)]) for name in NOTEBOOK_NAMES]
    return dict(
        zip(
            NOTEBOOK_NAMES,
            r_session.run_r_scripts(scripts, tmp_path_factory.mktemp("r")),
            strict=True,
        )
    )


@pytest.mark.parametrize("name", NOTEBOOK_NAMES)
def test_every_r_block_is_extracted(name):
    fence_count = sum(
        len(re.findall(r"(?i)```[ \t]*\{?r\b", c.source)) for c in read_cells(name, "markdown")
    )
    assert len(r_session.read_lesson_r_blocks(name)) == fence_count


@pytest.mark.parametrize("name", NOTEBOOK_NAMES)
def test_r_blocks_run_without_warning_or_undefined_value(r_outputs, name):
    assert not re.search(r"\b(NA|NaN|Inf|NULL)\b", r_outputs[name])


def parse_numbers(text):
    return [float(word) for word in re.findall(r"(?<![\w\[=.])-?\d+\.\d+", text)]


def test_lesson_06_manual_lambda_1se_matches_glmnet(r_outputs):
    manual_lambda, glmnet_lambda = parse_numbers(r_outputs["06_one_standard_error"])
    assert manual_lambda == glmnet_lambda


def test_lesson_07_prints_difference_for_each_fold(r_outputs):
    assert len(parse_numbers(r_outputs["07_paired_folds"])) == 5


def test_lesson_09_poisson_forms_nearly_agree(r_outputs):
    predictions = parse_numbers(r_outputs["09_weights_and_offsets"])
    assert predictions[:3] == pytest.approx(predictions[3:], rel=0.05)


@pytest.mark.parametrize("failing_code", ["mean(unnamed)", "log(-1)"])
def test_run_r_scripts_fails_on_error_or_warning(failing_code, tmp_path):
    with pytest.raises(AssertionError, match=re.escape(failing_code)):
        r_session.run_r_scripts(["1", failing_code, "2"], tmp_path)
