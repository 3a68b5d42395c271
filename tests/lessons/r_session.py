"""Execution of the lessons' R code by Rscript, if it is installed."""

import re
import shutil
import subprocess
from functools import cache

import pytest

import helpers as h
from tests.lessons.stored_notebooks import read_cells

SEPARATOR = "--- next block ---"

# The variables that a lesson's prose may name as inputs of its R code.
SETUP_SCRIPT = """
diabetes <- read.csv("diabetes.csv")
given <- list(x = as.matrix(diabetes[, -ncol(diabetes)]), y = diabetes[, ncol(diabetes)])
given <- within(given, {
  x_test <- x[1:50, ]
  y_test <- y[1:50]
  actual <- y
  predicted <- fitted(lm(y ~ x))
  p <- plogis((predicted - 200) / 40)
  person <- seq_along(y) %/% 2
  exposure <- seq_along(y) %% 4 / 4 + 0.25
  claims <- round(exposure * y / 100)
})
"""


def extract_r_blocks(text):
    """Return the fenced R blocks of Markdown `text`, including those in block quotes."""
    return re.findall(r"(?ms)^```r\n(.*?)^```", re.sub(r"(?m)^> ?", "", text))


def read_lesson_r_blocks(name):
    return [
        block for cell in read_cells(name, "markdown") for block in extract_r_blocks(cell.source)
    ]


@cache
def _has_glmnet():
    command = ["Rscript", "-e", "quit(status = !nzchar(system.file(package = 'glmnet')))"]
    return shutil.which("Rscript") and subprocess.run(command, capture_output=True).returncode == 0


def run_r_scripts(scripts, directory):
    """Run `scripts` in one R session, and return each one's stdout. A warning is an error."""
    if not _has_glmnet():
        pytest.skip("needs an Rscript with glmnet on PATH")
    h.data.diabetes().frame.to_csv(directory / "diabetes.csv", index=False)
    preamble = f"options(warn = 2, width = 200)\npdf(NULL)\n{SETUP_SCRIPT}"
    program = f'\ncat("\\n{SEPARATOR}\\n")\n'.join([preamble, *scripts])
    (directory / "lessons.R").write_text(program, encoding="utf-8")
    process = subprocess.run(
        ["Rscript", "lessons.R"], cwd=directory, capture_output=True, encoding="utf-8"
    )
    outputs = [text.strip("\n") for text in process.stdout.split(SEPARATOR)[1:]]
    assert process.returncode == 0, f"{process.stderr}\nin\n{[preamble, *scripts][len(outputs)]}"
    return outputs
