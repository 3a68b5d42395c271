"""The sparse solver, against the dense one, the optimality conditions and glmnet."""

import json
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

import helpers as h
from helpers.solvers import separation, storage
from helpers.solvers.elastic_net import sparse_layout, sparse_patterns
from tests.solvers.problems import FAMILIES, assert_optimal, draw_response

REFERENCE = json.loads(Path(__file__).with_name("sparse_reference.json").read_text("utf-8"))
DESIGN_KINDS = ["factor", "nested", "two factors", "averaged rows", "unstructured"]


@pytest.fixture
def keep_sparse(monkeypatch):
    """Send small sparse matrices to the sparse solver, with a border of at most 8 columns."""
    monkeypatch.setattr(storage, "MAX_EXPANDED_CELLS", 0)
    monkeypatch.setattr(storage, "is_low_density", lambda *_: True)
    monkeypatch.setattr(storage, "MAX_EXPANDED_COUPLED_COLUMNS", 0)
    monkeypatch.setattr(separation, "MAX_EXPANDED_COLUMNS", 0)
    monkeypatch.setattr(sparse_layout, "BORDER_SIZE_BOUNDS", (8, 8))


def create_sparse_dummies(codes, level_count):
    entries = np.ones(len(codes)), (np.arange(len(codes)), codes)
    return sparse.csr_array(entries, shape=(len(codes), level_count))[:, 1:]


def draw_design(rng, design_kind, n=400):
    """Return a dense matrix with 30 levels, a year, a constant, an empty column and more."""
    codes = rng.permutation(np.arange(n) % 30)
    levels = create_sparse_dummies(codes, 30).toarray()
    other_columns = create_sparse_dummies(rng.integers(0, 3, n), 3).toarray()
    if design_kind == "nested":
        other_columns = create_sparse_dummies(codes % 3, 3).toarray()
    elif design_kind == "two factors":
        other_columns = create_sparse_dummies(rng.integers(0, 20, n), 20).toarray()
    elif design_kind == "averaged rows":
        levels[:3] = 1 / 30
    elif design_kind == "unstructured":
        levels = rng.normal(size=(n, 29)) * (rng.random((n, 29)) < 0.1)
    return np.column_stack(
        [other_columns, levels, rng.normal(2020, 3, n), np.full(n, 0.1), np.zeros(n)]
    )


def draw_arguments(rng, family, X):
    eta = X[:, :-3] @ rng.normal(0, 0.4, X.shape[1] - 3)
    return {
        "y": draw_response(rng, family, eta),
        "family": family,
        "weights": rng.integers(0, 4, len(X)).astype(float),
        "offset": rng.normal(0, 0.3, len(X)),
    }


@pytest.mark.parametrize("design_kind", DESIGN_KINDS)
@pytest.mark.parametrize("family", FAMILIES)
def test_sparse_and_dense_input_give_the_same_path(keep_sparse, family, design_kind):
    seed = FAMILIES.index(family) + DESIGN_KINDS.index(design_kind)
    rng = np.random.default_rng([FAMILIES.index(family), DESIGN_KINDS.index(design_kind)])
    X = draw_design(rng, design_kind)
    arguments = draw_arguments(rng, family, X)
    penalty_factors = np.append(rng.uniform(0.5, 2, X.shape[1] - 3), [0, 1, 1])
    arguments |= {"alpha": (0, 0.5, 1)[seed % 3], "penalty_factor": penalty_factors}
    expected, path = h.fit_path(X, **arguments), h.fit_path(sparse.csr_array(X), **arguments)

    assert sparse.issparse(path.problem.get_standardized_design())
    assert_allclose(path.lambdas, expected.lambdas, rtol=1e-8)
    assert_allclose(path.deviances, expected.deviances, rtol=1e-8)
    max_abs_coef = np.abs(expected.standardized).max()
    assert_allclose(path.standardized, expected.standardized, atol=1e-6 * max_abs_coef)
    offset, lam = arguments["offset"], 0.37 * path.lambdas[20]
    assert_allclose(
        path.predict(sparse.coo_array(X), lam, offset, link=True),
        expected.predict(X, lam, offset, link=True),
        atol=1e-6,
    )
    assert_optimal(path, X, arguments["y"], arguments["weights"], offset, penalty_factors)


@pytest.mark.parametrize(
    ("family", "metric"),
    [
        ("gaussian", None),
        ("binomial", "auc"),
        ("poisson", None),
        ("gamma", "mae"),
        ("tweedie", None),
    ],
)
def test_sparse_and_dense_input_give_the_same_grid(keep_sparse, family, metric):
    rng = np.random.default_rng(3)
    X = draw_design(rng, "factor")
    arguments = draw_arguments(rng, family, X)
    arguments |= {"alphas": [0, 1], "folds": 3, "metric": metric}
    arguments["lambdas"] = np.geomspace(0.2, 0.01, 30)
    expected, grid = h.cv_grid(X, **arguments), h.cv_grid(sparse.csc_matrix(X), **arguments)
    assert_allclose(grid.table["mean"], expected.table["mean"], rtol=1e-4 if metric else 1e-5)
    assert (grid.table["nonzero"] == expected.table["nonzero"]).all()


@pytest.mark.parametrize("family", FAMILIES)
def test_wide_sparse_fit_from_a_cold_start_is_optimal(keep_sparse, family):
    rng = np.random.default_rng(4)
    X = sparse.random_array((60, 150), density=0.06, rng=rng)
    y = draw_response(rng, family, X @ rng.normal(size=150))
    assert_optimal(h.fit_path(X, y, family, lambdas=[0.003]), X.toarray(), y)


@pytest.mark.parametrize("seed", range(4))
def test_merged_patterns_multiply_out_to_the_matrix(seed):
    rng = np.random.default_rng(seed)
    dummy_blocks = [
        create_sparse_dummies(rng.integers(0, count, 2_000), count)
        for count in rng.integers(3, 6, 7)
    ]
    numbers = sparse.random_array((2_000, 2), density=0.5, rng=rng)
    blocks = [np.ones((2_000, 1)), *dummy_blocks[:3], numbers, *dummy_blocks[3:]]
    matrix = sparse.hstack([sparse.csr_array(block) * rng.uniform(1, 2) for block in blocks], "csr")
    entries, patterns = sparse_patterns.merge_patterns(matrix, matrix.shape[1] - 2)
    assert entries.nnz < 0.8 * matrix.nnz
    product = entries @ sparse.vstack([sparse.eye_array(matrix.shape[1]), patterns])
    assert_allclose(product.toarray(), matrix.toarray())


@pytest.mark.parametrize("family", FAMILIES)
def test_path_on_many_small_factors_is_optimal(family):
    rng = np.random.default_rng(9)
    level_counts = (4, 3, 5, 2, 400)
    X = sparse.hstack(
        [create_sparse_dummies(rng.integers(0, count, 3_000), count) for count in level_counts]
    )
    y = draw_response(rng, family, X @ rng.normal(0, 0.3, X.shape[1]))
    assert_optimal(h.fit_path(X, y, family, 0.5, np.geomspace(0.1, 0.005, 12)), X.toarray(), y)


@pytest.mark.parametrize("case", REFERENCE["cases"], ids=lambda case: str(case["alpha"]))
def test_sparse_poisson_path_matches_glmnet(case):
    data = {name: np.array(values) for name, values in REFERENCE["data"].items()}
    X = sparse.hstack(
        [
            create_sparse_dummies(data["use"] - 1, 4),
            create_sparse_dummies(data["postcode"] - 1, 420),
            data["age"][:, None],
        ]
    )
    arguments = {name: data[name] for name in ("y", "weights", "offset")}
    grid = h.cv_grid(
        X,
        alphas=case["alpha"],
        folds=data["foldid"],
        family="poisson",
        lambdas=case["lambdas"],
        **arguments,
    )
    path, coefs = grid.paths[case["alpha"]], np.array(case["coefs"])

    assert sparse.issparse(path.problem.get_standardized_design())
    expected = coefs[:, 1:] * path.scales
    errors = np.abs(path.standardized - expected).max(axis=1)
    assert (errors <= 1e-4 * np.abs(expected).max(axis=1)).all()
    assert_allclose(path.intercepts, coefs[:, 0], atol=2e-4)
    assert_allclose(grid.table["mean"], case["mean"], rtol=1e-5)
    assert_allclose(grid.table["se"], case["se"], rtol=2e-4)


@pytest.mark.parametrize("format_name", ["bsr", "coo", "csc", "csr", "dia", "dok", "lil"])
@pytest.mark.parametrize("container", ["array", "matrix"])
def test_every_sparse_format_is_accepted(keep_sparse, format_name, container):
    rng = np.random.default_rng(5)
    X, y = rng.integers(0, 2, (30, 4)), rng.normal(size=30)
    matrix = getattr(sparse, f"{format_name}_{container}")(X)
    model, expected = h.PenalizedGLM().fit(matrix, y), h.PenalizedGLM().fit(X, y)
    assert_allclose(model.predict(matrix), expected.predict(X), atol=1e-9)
    assert_allclose(h.fit_path(matrix, y, lambdas=0.01).coefs[0], expected.coef_, atol=1e-9)


def test_duplicate_entries_are_summed_without_changing_the_input(keep_sparse):
    X = sparse.csr_array(([1.0, 2, 0, 1, 5], [0, 0, 1, 1, 0], [0, 3, 4, 5, 5]), shape=(4, 2))
    y = [3.0, 1, 4, 0]
    path = h.fit_path(X, y, lambdas=0.1)
    assert X.data.tolist() == [1, 2, 0, 1, 5]
    assert_allclose(path.coefs, h.fit_path([[3, 0], [0, 1], [5, 0], [0, 0]], y, lambdas=0.1).coefs)


def test_table_with_sparse_columns_keeps_its_names(keep_sparse):
    table = pd.DataFrame({"age": [20, 30, 40, 50, 60, 70], "area": list("abcabc")})
    y, dummies = [1.0, 3, 2, 2, 5, 3], pd.get_dummies(table, sparse=True, drop_first=True)
    expected = h.fit_path(pd.get_dummies(table, drop_first=True), y).coef(0.1)
    pd.testing.assert_series_equal(h.fit_path(dummies, y).coef(0.1), expected)


@pytest.mark.parametrize(
    ("level_counts", "is_sparse"), [((50, 5), False), ((500, 5), True), ((500, 500), False)]
)
def test_storage_follows_the_shape_and_not_the_input(level_counts, is_sparse):
    rng = np.random.default_rng(10)
    X = sparse.hstack(
        [create_sparse_dummies(rng.integers(0, count, 2_000), count) for count in level_counts],
        "csr",
    )
    assert sparse.issparse(storage.choose_storage(X)) == is_sparse
    assert sparse.issparse(storage.choose_storage(X.toarray())) == is_sparse


def test_non_finite_sparse_entry_is_located():
    with pytest.raises(h.InputError) as error:
        h.fit_path(sparse.csr_array([[1, 0], [0, 0], [0, np.inf]]), [1, 2, 3])
    assert (error.value.parameter, error.value.row, error.value.value) == ("X", 2, np.inf)


def test_sparse_matrix_past_the_limit_is_refused():
    with pytest.raises(h.InputError) as error:
        h.fit_path(sparse.coo_array((3, 10**9)), [1, 2, 3])
    assert error.value.value == (3, 10**9)


def test_memory_follows_the_nonzeros():
    rng = np.random.default_rng(6)
    X, y = create_sparse_dummies(rng.integers(0, 8_000, 40_000), 8_000), rng.poisson(1, 40_000)
    h.cv_grid(X[:1_000], y[:1_000], 1, 2, family="poisson", lambdas=0.01)  # compiles
    tracemalloc.start()
    h.cv_grid(X, y, 1, 2, family="poisson", lambdas=0.01)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < 40e6  # the dense matrix takes 2,560 MB


def test_dense_fit_does_not_load_the_sparse_solver():
    script = (
        "import sys, helpers as h; h.cv_grid([0, 1, 2, 3], [0, 1, 3, 2], 1, 2, family='poisson');"
        "sys.exit('helpers.solvers.elastic_net.sparse_loss' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("design_kind", DESIGN_KINDS)
@pytest.mark.parametrize("family", FAMILIES)
def test_sparse_baseline_matches_the_dense_one(keep_sparse, monkeypatch, family, design_kind):
    monkeypatch.setattr("helpers.core.matrices.MAX_DENSE_CELLS", 0)
    rng = np.random.default_rng(7)
    X = draw_design(rng, design_kind, n=1_500)
    arguments = draw_arguments(rng, family, X)
    expected = h.fit_baseline(X, **arguments)
    baseline = h.fit_baseline(sparse.csr_array(X), **arguments)
    assert baseline.failure is expected.failure is None
    assert baseline.dropped == expected.dropped
    assert_allclose(baseline.coefs, expected.coefs, atol=1e-7)


def test_level_without_claims_is_named(keep_sparse):
    codes = np.arange(60) % 6
    X, y = create_sparse_dummies(codes, 6), 1.0 * (codes != 2)
    failure = h.fit_baseline(X, y, "poisson").failure
    assert (failure.kind, failure.columns) == ("separation", ("x2",))
    assert failure.cause.separated_row_count == 10
    with pytest.raises(h.ConvergenceError) as error:
        h.fit_path(X, y, "poisson", lambdas=0)
    assert error.value.value == ("x2",)


@pytest.mark.parametrize("family", ["binomial", "poisson", "tweedie"])
def test_joint_separation_gives_no_fit(keep_sparse, monkeypatch, family):
    codes = np.arange(600) % 6
    X, y = create_sparse_dummies(codes, 6), 1.0 * ((codes != 0) & (np.arange(600) % 5 < 2))
    assert h.fit_baseline(X, y, family).failure.kind == "separation"
    monkeypatch.setattr("helpers.core.matrices.MAX_DENSE_CELLS", 0)
    assert h.fit_baseline(X, y, family).failure.cause.is_diverging
    with pytest.raises(h.ConvergenceError):
        h.fit_path(X, y, family, lambdas=0)
    with pytest.raises(h.ConvergenceError):
        X = sparse.hstack([X, np.arange(600)[:, None]])
        h.fit_path(X, y, family, lambdas=0.1, penalty_factor=[0, 0, 0, 0, 0, 1])


def test_baseline_too_large_to_verify_says_so():
    rng = np.random.default_rng(8)
    X = sparse.hstack(
        [create_sparse_dummies(rng.integers(0, 3_000, 9_000), 3_000) for _ in range(2)]
    )
    cause = h.fit_baseline(X, rng.normal(size=9_000)).failure.cause
    assert (cause.coefficient_count, cause.is_diverging) == (5_999, False)
