"""The problems that the solver is timed on: simulated ones, and any table given by path."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.preprocessing import OneHotEncoder

import helpers as h


@dataclass
class Workload:
    name: str
    family: str
    X: np.ndarray | sparse.csr_array
    y: np.ndarray
    offset: np.ndarray | None = None
    folds: int = 10

    def make_fold_ids(self):
        strata = self.y if self.family == "binomial" else None
        return h.make_folds(len(self.y), self.folds, strata=strata)


def draw_correlated_columns(rng, n, p, correlation):
    """Return n × p standard normal values with the same `correlation` between all columns."""
    shared_factor = rng.normal(size=(n, 1))
    return np.sqrt(correlation) * shared_factor + np.sqrt(1 - correlation) * rng.normal(size=(n, p))


def draw_rating_factors(rng, n):
    """Return four numeric columns, and 26 indicators from five factors with unequal levels."""
    columns = [draw_correlated_columns(rng, n, 4, 0.5)]
    for levels in (13, 6, 6, 4, 2):
        shares = 1 / np.arange(1, levels + 1)
        columns.append(np.eye(levels)[rng.choice(levels, n, p=shares / shares.sum())][:, 1:])
    return np.hstack(columns)


def draw_linear_predictor(rng, X, nonzero_count, sd):
    """Return a linear predictor with standard deviation `sd`, from `nonzero_count` columns."""
    coefs = np.zeros(X.shape[1])
    coefs[rng.choice(len(coefs), nonzero_count, replace=False)] = rng.normal(size=nonzero_count)
    eta = X @ coefs
    return (eta - eta.mean()) * sd / eta.std()


def create_gaussian_workload(n, p, nonzero_count, correlation, folds=10, seed=0):
    rng = np.random.default_rng(seed)
    X = draw_correlated_columns(rng, n, p, correlation)
    y = draw_linear_predictor(rng, X, nonzero_count, 1.5) + rng.normal(size=n)
    return Workload(f"Gaussian, {n:,} × {p:,}", "gaussian", X, y, folds=folds)


def create_binomial_workload(n, p, seed=0):
    rng = np.random.default_rng(seed)
    X = draw_correlated_columns(rng, n, p, 0.6)
    probability = 1 / (1 + np.exp(2.55 - draw_linear_predictor(rng, X, max(p // 4, 1), 1.0)))
    return Workload(f"Binomial, {n:,} × {p}", "binomial", X, 1.0 * (rng.random(n) < probability))


def create_poisson_workload(n, seed=0):
    rng = np.random.default_rng(seed)
    X, exposure = draw_rating_factors(rng, n), rng.uniform(0.05, 1, n)
    y = 1.0 * rng.poisson(exposure * np.exp(-1.9 + draw_linear_predictor(rng, X, 15, 0.4)))
    return Workload(f"Poisson with offset, {n:,} × 30", "poisson", X, y, np.log(exposure))


def create_gamma_workload(n, seed=0):
    rng = np.random.default_rng(seed)
    X = draw_rating_factors(rng, n)
    y = rng.gamma(0.8, np.exp(7.5 + draw_linear_predictor(rng, X, 15, 0.3)) / 0.8)
    return Workload(f"Gamma, {n:,} × 30", "gamma", X, y)


def draw_postcode_table(n, level_count, seed=0):
    """Return claim counts with an exposure, a postcode of unequal levels and six other factors."""
    rng = np.random.default_rng(seed)
    level_counts = {"postcode": level_count, "age_band": 13, "brand": 9, "use": 6, "cover": 6}
    level_counts |= {"payment": 4, "fuel": 2}
    exposure, eta, columns = rng.uniform(0.05, 1, n), np.zeros(n), {}
    for name, count in level_counts.items():
        shares = rng.lognormal(0, 0.8, count)
        codes = rng.choice(count, n, p=shares / shares.sum())
        eta += rng.normal(0, 0.35 if name == "postcode" else 0.2, count)[codes]
        labels = [f"{name[0].upper()}{code:05}" for code in range(count)]
        columns[name] = pd.Categorical.from_codes(codes, labels)
    claims = rng.poisson(exposure * np.exp(-1.2 + eta - eta.mean()))
    return pd.DataFrame(columns | {"exposure": exposure, "claims": claims})


def create_postcode_workload(n, level_count, seed=0):
    table = draw_postcode_table(n, level_count, seed)
    y, offset = table.pop("claims").to_numpy(float), np.log(table.pop("exposure").to_numpy())
    X = sparse.csr_array(OneHotEncoder(drop="first").fit_transform(table))
    return Workload(f"Poisson, {n:,} rows, {level_count:,} levels", "poisson", X, y, offset)


SIMULATED_WORKLOADS = {
    "small": lambda seed: create_gaussian_workload(800, 6, 4, 0.7, folds=5, seed=seed),
    "tall": lambda seed: create_gaussian_workload(50_000, 100, 25, 0.6, seed=seed),
    "wide": lambda seed: create_gaussian_workload(200, 2_000, 20, 0.5, seed=seed),
    "binomial": lambda seed: create_binomial_workload(5_000, 80, seed),
    "poisson": lambda seed: create_poisson_workload(60_000, seed),
    "gamma": lambda seed: create_gamma_workload(4_600, seed),
}


def load_workload(path, response, family, exposure=None, exclude=(), factors=()):
    """Read a table, impute medians, and encode each factor against its most frequent level."""
    table = h.read_table(path).drop(columns=list(exclude))
    y = table.pop(response).to_numpy(float)
    offset = np.log(table.pop(exposure).to_numpy(float)) if exposure else None
    parts = []
    for name, column in table.items():
        if name in factors or column.dtype.kind not in "biuf":
            levels = column.astype(str).fillna("missing")
            parts.append(pd.get_dummies(levels).drop(columns=levels.mode()[0]))
        elif column.nunique() > 1:
            parts.append(column.fillna(column.median()))
    X = np.ascontiguousarray(pd.concat(parts, axis=1).to_numpy(float))
    name = f"`{Path(path).name.split('.')[0]}`, {family}, {X.shape[0]:,} × {X.shape[1]}"
    return Workload(name, family, X, y, offset)
