"""The table and the models on which `fit_glm` is compared with R.

To regenerate R's answers: python -m tests.glm.r_cases PATH_TO_RSCRIPT
"""

import json
import subprocess
import sys
import tempfile
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

import helpers as h

DIRECTORY = Path(__file__).parent
REFERENCE_FILE = DIRECTORY / "glm_reference.json"
ROW_COUNT = 60
# The reference has the residuals and leverages of this many rows.
STORED_ROW_COUNT = 4


def create_table():
    """Return rows that depend on no random number generator."""
    i = np.arange(1, ROW_COUNT + 1)
    uniforms = [((i * i * (37 + 18 * j) + i * (101 + 59 * j)) % 997 + 0.5) / 997 for j in range(12)]
    x, z = (1 + 4 * uniforms[0]).round(2), stats.norm.ppf(uniforms[1]).round(2)
    area = np.array(["b", "A", "c"])[(3 * uniforms[2]).astype(int)]
    mean, trials = 3 + 0.8 * x + (area == "b"), 8 + i % 7
    cost = (stats.gamma.ppf(uniforms[3], 12) / 12 * mean).round(2)
    events = stats.binom.ppf(uniforms[4], trials, mean / 16)
    is_event = uniforms[5] < mean / 11
    table = pd.DataFrame(
        {
            "x": x,
            "z": z,
            "area": area,
            "k": 1 + i % 3,
            "flag": uniforms[6] > 0.5,
            "cost": cost,
            "count": stats.poisson.ppf(uniforms[7], mean),
            "loss": np.where(uniforms[8] < 0.15, 0, cost),
            "events": events,
            "trials": trials,
            "share": events / trials,
            "lapse": np.where(is_event, "yes", "no"),
            "binary": 1 * is_event,
            "w": 1 + (3 * uniforms[9]).astype(int),
            "fractional_w": (0.5 + uniforms[9]).round(2),
            "zero_w": np.where(i % 10 == 2, 0, 1 + i % 2),
            "small": (0.004 * uniforms[10]).round(5),
            "years": (0.5 + uniforms[11]).round(2),
            "double_x": 2 * x,
            "gappy": np.where(i % 20 == 3, np.nan, z + x),
            "band": np.array(["10+", "<5", "a b", "Ab", "ab", "9"])[i % 6],
            "sum insured": 1e5 * cost + 1e4 * z,
        }
    )
    table["rare"] = np.where(area == "c", 0, table["binary"])
    return table


TABLE = create_table()
POWER_LINKS = {"log": 0, "identity": 1, "inverse": -1}
FAMILIES = {
    "gaussian": ("cost", "gaussian", POWER_LINKS),
    "binomial": ("share", "binomial", ("logit", "probit", "cloglog", "log", "identity")),
    "poisson": ("count", "poisson", POWER_LINKS),
    "quasipoisson": ("count", "quasipoisson", POWER_LINKS),
    "gamma": ("cost", "Gamma", POWER_LINKS),
    "inverse_gaussian": ("cost", "inverse.gaussian", ("1/mu^2", *POWER_LINKS)),
    "tweedie": ("loss", "tweedie", POWER_LINKS),
}


def define_case(formula, family="gaussian", link=None, *, step=None, **options):
    """Return the arguments of `fit_glm` and `select_stepwise`, with the same calls in R."""
    r_family = FAMILIES[family][1]
    if family == "tweedie":
        powers = f"var.power = {options.get('power', 1.5)}, link.power = {POWER_LINKS[link]}"
        r_family += f"({powers})"
    elif link is not None:
        r_family += f'(link = "{link}")'
    r_extra_arguments = "".join(
        f", {x} = {options[x]}" for x in ("weights", "offset") if x in options
    )
    step = step or {}
    r_step = f'step(fit, direction = "{step.get("direction", "backward")}"'
    r_step += f", k = {'log(nobs(fit))' if 'criterion' in step else step.get('k', 2)}"
    if "scope" in step or "lower" in step:
        r_step += f", scope = list(upper = {step.get('scope', '~ .')}"
        r_step += f", lower = {step.get('lower', '~ 1')})"
    return {
        "columns": options.pop("columns", None),
        "fit": {"formula": formula, "family": family, "link": link, **options},
        "step": step,
        "r_fit": f"glm({formula}, family = {r_family}, data = data{r_extra_arguments})",
        "r_step": r_step + ")",
    }


def define_family_cases():
    cases = {}
    for family, (response, _, links) in FAMILIES.items():
        for link, has_weights, has_offset in product(links, (False, True), (False, True)):
            options = {"offset": "small"} if has_offset else {}
            if has_weights:
                options["weights"] = "trials" if family == "binomial" else "fractional_w"
            name = " ".join([family, link, *options])
            # With zeros, R can't fit the Tweedie's identity link.
            left_side = "cost" if (family, link) == ("tweedie", "identity") else response
            cases[name] = define_case(f"{left_side} ~ x + z + area", family, link, **options)
    cases["tweedie identity with zeros"] = define_case("loss ~ x + z + area", "tweedie", "identity")
    cases["negative means"] = define_case("I(binary * count) ~ x * z * area", "poisson", "identity")
    return cases


LONG_FORMULA = (
    "count ~ x*area + I(z^2) + I(x>3) + factor(k) + flag + log(years) + pmin(z,0.5)"
    " + offset(log(years))"
)
# R's printed text is stored for these.
TEXT_CASES = {
    "intercept only": define_case("cost ~ 1"),
    "aliased and missing": define_case("count ~ gappy + x + double_x + area", "poisson"),
    "long formula": define_case(LONG_FORMULA, "poisson", step={"direction": "both"}),
    "factor response": define_case("lapse ~ x + flag", "binomial", "probit"),
    "logical response": define_case("I(cost > 6) ~ x + z", "binomial", weights="w"),
    "proportion": define_case("events/trials ~ x + area", "binomial", weights="trials"),
    "logged response": define_case("log(cost) ~ .", columns=["x", "cost", "area", "z"]),
    "dot minus": define_case("cost ~ .^2 - x:z", columns=["x", "cost", "flag", "z"]),
    "zero weights": define_case("count ~ x + z", "poisson", weights="zero_w"),
    "gaussian zero weights": define_case("cost ~ x + z", weights="zero_w"),
    "gamma zero weights": define_case(
        "cost ~ x + z", "gamma", weights="zero_w", step={"criterion": "bic"}
    ),
    "fractional count": define_case("cost ~ x", "poisson"),
    "large numbers": define_case("`sum insured` ~ x + z + band"),
    "small numbers": define_case("cost ~ `sum insured` + x", "inverse_gaussian"),
    "tweedie": define_case("loss ~ x + area", "tweedie", "log", power=1.2, offset="log(years)"),
    "quasi": define_case("count ~ x + area + offset(log(years)) + offset(small)", "quasipoisson"),
    "bases": define_case("cost ~ poly(x,2) + bs(z,df=4) + scale(gappy)", "gamma", "log"),
    "cut": define_case("cost ~ cut(x,c(-Inf,2.5,4,Inf)) + cut(`sum insured`, c(0,6e5,1e7))"),
    "logicals in interactions": define_case("cost ~ flag:x + I(area=='b'):z + is.na(gappy)"),
    "factor interactions": define_case("cost ~ z + area:factor(k) + factor(k)/x"),
    "forward": define_case(
        "cost ~ 1",
        "gamma",
        "log",
        step={"direction": "forward", "scope": "~ area * x + z", "k": 0.1},
    ),
    "both": define_case(
        "count ~ z + area",
        "poisson",
        step={"direction": "both", "scope": "~ (x + .)^2", "lower": "~ z", "k": 0.5},
    ),
    "bic": define_case("cost ~ (x + z + area)^2", step={"criterion": "bic"}),
    "relabelled": define_case(
        "cost ~ z:flag + flag * band", "gamma", "log", weights="w", step={"k": 0.7}
    ),
    "separated": define_case("rare ~ x + area", "binomial"),
}
CASES = define_family_cases() | TEXT_CASES


def fit_case(case, table=TABLE):
    return h.fit_glm(table[case["columns"] or table.columns], **case["fit"])


@cache
def load_reference():
    return json.loads(REFERENCE_FILE.read_text(encoding="utf-8"))


def run_r(rscript, table, cases, text_names, output_file):
    """Write R's answers for `cases` to `output_file`."""
    with tempfile.TemporaryDirectory() as directory:
        job = {"cases": cases, "text_names": list(text_names), "row_count": STORED_ROW_COUNT}
        Path(directory, "job.json").write_text(json.dumps(job), encoding="utf-8")
        table.to_csv(Path(directory, "table.csv"), index=False)
        subprocess.run([rscript, DIRECTORY / "glm_reference.R", directory, output_file], check=True)


if __name__ == "__main__":
    run_r(sys.argv[1], TABLE, CASES, TEXT_CASES, REFERENCE_FILE)
