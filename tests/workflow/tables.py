"""Small simulated tables with known properties."""

import numpy as np
import pandas as pd

SMALL_GRID = {"alphas": [0, 1], "folds": 3}
FAMILY_NAMES = ["gaussian", "binomial", "poisson", "gamma", "tweedie"]


def make_policies(row_count=400, seed=0):
    """Return two numbers (one partly missing), a factor with rare levels and five responses."""
    rng = np.random.RandomState(seed)
    age, value = rng.uniform(18, 80, row_count), rng.lognormal(1, 0.5, row_count)
    levels = ["north", "south", "east", "isle", "moor"]
    area = rng.choice(levels, row_count, p=[0.5, 0.27, 0.19, 0.02, 0.02])
    years = rng.uniform(0.2, 1, row_count)
    eta = (age - 50) / 40 + 0.5 * (area == "south") + 0.1 * value - 0.5
    claims = rng.poisson(years * np.exp(eta))
    return pd.DataFrame(
        {
            "age": age,
            "value": np.where(rng.uniform(size=row_count) < 0.1, np.nan, value),
            "area": area,
            "years": years,
            "gaussian": eta + rng.normal(size=row_count),
            "binomial": (rng.uniform(size=row_count) < 1 / (1 + np.exp(-eta))) * 1,
            "poisson": claims,
            "gamma": rng.gamma(2, np.exp(eta) / 2),
            "tweedie": rng.gamma(2 * claims + 1e-9, 50) * (claims > 0),
        },
        index=pd.RangeIndex(1000, 1000 + row_count),
    )


def make_counts(**extra_columns):
    """Return `make_policies` with only the Poisson response, plus `extra_columns`."""
    return make_policies()[["age", "area", "years", "poisson"]].assign(**extra_columns)


def get_options(family):
    """Return Study's arguments for the response of `family` in `make_policies`."""
    exposure = "years" if family in ("poisson", "tweedie") else None
    predictors = ["age", "value", "area"]
    return {"response": family, "family": family, "predictors": predictors, "exposure": exposure}


def get_findings(study, serious_only=False):
    """Return the (kind, column) of each audit finding."""
    findings = study.audit.findings
    return {
        (finding.kind, finding.column)
        for finding in findings
        if finding.serious or not serious_only
    }


def append_test_rows(training, test_row_count=20):
    """Return a table and Study options under which exactly `training` is the training set."""
    test = training.sample(test_row_count, replace=True, random_state=0)
    table = pd.concat([training.assign(period=0), test.assign(period=1)], ignore_index=True)
    return table, {"time": "period", "test_share": test_row_count / len(table), "groups": False}
