"""Comparisons with the output of glmnet 5.0, which glmnet_reference.R records."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import helpers as h
from helpers.stats import Metric, get_family
from helpers.views.r.names import get_measure_name

RECORDED_R_TEXT = Path(__file__).with_name("glmnet_reference.txt").read_text(encoding="utf-8")
R_OUTPUT = dict(block.rstrip("\n").split("\n", 1) for block in RECORDED_R_TEXT.split("## ")[1:])

i = np.arange(1, 61)
X = pd.DataFrame(
    {
        "age": 20 + i * 7 % 45,
        "vehicle_value": i * 13 % 31 * 1000,
        "urban": i % 2,
        "noise": i * 17 % 11,
    }
)
y = 900 + 12 * X.age - 0.01 * X.vehicle_value + 60 * X.urban + i * i * 37 % 401
LARGE_LAMBDAS, SMALL_LAMBDAS = [150, 60, 25, 10, 4, 1], [0.3, 0.1, 0.04, 0.01, 0.002]
is_young, is_sports = (i % 2 == 1) * 1.0, (i % 3 == 0) * 1.0
LEVELS = pd.DataFrame(
    {
        "driver[young]": is_young,
        "value[(1,2]]": is_sports,
        "driver[young]:value[(1,2]]": is_young * is_sports,
    }
)


def fit_grid(y=y, lambdas=SMALL_LAMBDAS, **options):
    return h.cv_grid(X, y, [1], folds=i * 3 % 5, lambdas=lambdas, **options)


PRINTOUTS = {
    "default path": lambda: h.r.print(h.fit_path(X, y)),
    "ridge": lambda: h.r.print(h.fit_path(X, y, alpha=0, lambdas=[123456, 1000, 12.3456, 0.01])),
    "coef": lambda: h.r.coef(h.fit_path(X, y), s=60),
    "two coefs": lambda: h.r.coef(h.fit_path(X, y), s=[150, 4]),
    "wrapped coefs": lambda: h.r.coef(h.fit_path(X, y), s=LARGE_LAMBDAS),
    "unnamed": lambda: h.r.coef(h.fit_path(X.to_numpy(), y), s=60),
    "levels": lambda: h.r.coef(h.fit_path(LEVELS, y), s=1000),
    **{
        f"name length {length}": lambda length=length: h.r.coef(
            h.fit_path(X.rename(columns={"age": "a" * length}), y), s=[150, 4]
        )
        for length in range(54, 60)
    },
    "cv": lambda: h.r.print(fit_grid(lambdas=LARGE_LAMBDAS)),
    "cv rounded": lambda: h.r.print(fit_grid(y / 640, [0.0345678, 0.00123456])),
    "cv coef": lambda: h.r.coef(fit_grid(lambdas=LARGE_LAMBDAS)),
    "cv coef min": lambda: h.r.coef(fit_grid(lambdas=LARGE_LAMBDAS), "lambda.min"),
    "deviance": lambda: h.r.print(fit_grid(y > 1450, family="binomial")),
    "auc": lambda: h.r.print(fit_grid(y > 1450, family="binomial", metric="auc")),
    "poisson": lambda: h.r.print(fit_grid(y // 400, family="poisson")),
    "gamma": lambda: h.r.print(fit_grid(family="gamma")),
}


@pytest.mark.parametrize("name", PRINTOUTS)
def test_printout_matches_r(name):
    actual = PRINTOUTS[name]()
    assert (actual.split("\n", 3)[3] if actual.startswith("\nCall:") else actual) == R_OUTPUT[name]


@pytest.mark.parametrize(
    ("xvar", "sign"), [("lambda", -1), ("lambda", 1), ("norm", -1), ("dev", -1)]
)
def test_path_plot_ticks_and_counts_match_r(xvar, sign):
    (ax,) = h.r.plot(h.fit_path(X, y), xvar=xvar, sign_lambda=sign).figure.axes
    top_ax = ax.child_axes[0]
    actual = [*top_ax.get_xticks(), *(int(label.get_text()) for label in top_ax.get_xticklabels())]
    assert actual == pytest.approx(
        [float(word) for word in R_OUTPUT[f"axes {xvar} {sign}"].split()]
    )


@pytest.mark.parametrize(
    ("sign", "label", "expected_text"),
    [
        (-1, "−Log(λ)", "−2.3 (top count 4) and 0 (top count 4)"),
        (1, "Log(λ)", "0 (top count 4) and 2.3 (top count 4)"),
    ],
)
def test_cv_plot_marks_rule_lambdas_for_either_sign(sign, label, expected_text):
    picture = h.r.plot(fit_grid(lambdas=LARGE_LAMBDAS), sign_lambda=sign)
    (ax,) = picture.figure.axes
    dotted_line_positions = [
        line.get_xdata()[0] for line in ax.lines if line.get_linestyle() == ":"
    ]
    tick_labels = [
        ax.xaxis.get_major_formatter()(x, 0).replace("−", "-") for x in dotted_line_positions
    ]
    assert list(map(float, tick_labels)) == pytest.approx(sign * np.log([1, 10]), abs=0.005)
    weaker_penalty_x, stronger_penalty_x = (
        ax.transData.transform((x, 0))[0] for x in dotted_line_positions
    )
    assert np.sign(stronger_penalty_x - weaker_penalty_x) == sign
    assert ax.get_xlabel() == label and expected_text in picture.alt
    counts = [text.get_text() for text in ax.child_axes[0].get_xticklabels()]
    assert counts[:2] == ["1", "2"] and counts[-1] == "4"


def test_printout_escapes_html_and_truncates_rows():
    printout = h.r.coef(h.fit_path(X.rename(columns={"age": "<b>"}), y), 60)
    assert repr(printout) == str(printout) and "<b>" not in printout._repr_html_()
    truncated_lines = h.r.print(h.fit_path(X, y), rows=3, call="glmnet(x, y)").splitlines()
    assert (truncated_lines[1], truncated_lines[-1]) == ("Call:  glmnet(x, y) ", "... (57 more)")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: h.r.print(h.cv_grid(X, y, [0, 1])), "alpha"),
        (lambda: h.r.print(h.fit_path(X, y), alpha=0.5), "α = 1"),
        (lambda: h.r.coef(h.fit_path(X, y), "lambda.min"), "no cross-validation"),
        (lambda: h.r.coef(fit_grid(), "lambda_min"), "Did you mean 'lambda.min'"),
        (lambda: h.r.coef(fit_grid(), digits=0), "digits"),
        (lambda: h.r.plot(fit_grid(), xvar="norm"), "for a path"),
        (lambda: h.r.plot(fit_grid(), sign_lambda=0), "-1 or 1"),
        (lambda: h.r.print(X), "DataFrame"),
    ],
)
def test_r_functions_reject_invalid_input(call, message):
    with pytest.raises(h.InputError, match=message):
        call()


@pytest.mark.parametrize(
    ("name", "create_result"),
    [
        ("gaussian", lambda: fit_grid()),
        ("auc", lambda: fit_grid(y > 1450, family="binomial", metric="auc")),
        ("poisson", lambda: fit_grid(y // 400, family="poisson")),
        ("gamma", lambda: fit_grid(family="gamma", metric="mae")),
        ("tweedie", lambda: h.fit_path(X, y, "tweedie")),
    ],
)
def test_call_line_matches_r(name, create_result):
    assert h.r.print(create_result()).splitlines()[:2] == R_OUTPUT[f"call {name}"].split("\n")


def test_gaussian_deviance_name_matches_r():
    name = get_measure_name(Metric("deviance", get_family("gaussian"), label="deviance"))
    assert name == R_OUTPUT["gaussian deviance name"]


def test_importing_r_functions_does_not_import_solver():
    code = "import sys, helpers as h; h.r.print, h.r.coef; assert 'numba' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
