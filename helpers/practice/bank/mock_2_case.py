"""The simulated water damage claims of mock exam 2, with their fits and figures."""

from functools import cache, cached_property

import numpy as np
lazy import pandas as pd
lazy from sklearn.tree import DecisionTreeRegressor

from ..draws import Draw
from .mock_fitting import FOLD_COUNT, assign_folds, assign_quantile_groups, create_design_matrix
lazy from ...glm import GLMFit, fit_glm, fit_path
lazy from ...model_selection import Grid, cv_grid
lazy from ...views import Picture, bars, histogram, plot, r

# Each seed meets the conditions in tests/practice/mock_conditions.py.
# Recorded answers depend on the seeds and on their order.
SEEDS = (
    31, 35, 196, 305, 309, 430, 488, 502, 553, 741, 746, 747,
    808, 845, 916, 942, 1302, 1371, 1372, 1382, 1432, 1493, 1504, 1611,
)  # fmt: skip
TRAINING_COUNT, TEST_COUNT = 800, 400
SIZE_MEASURES = ("floor_area", "rebuild_value", "sum_insured")
NUMERIC_PREDICTORS = (*SIZE_MEASURES, "home_age", "delay")
FORMULA = "cost ~ cause + floor_area + rebuild_value + sum_insured + home_age + delay * basement"
GLM_CALL = (
    "glm(formula = cost ~ cause + floor_area + rebuild_value + sum_insured + \n"
    '    home_age + delay * basement, family = Gamma(link = "log"), \n'
    "    data = train)"
)
ALPHAS = (0, 1)
RESAMPLE_COUNT = 40
MAX_SPLIT_COUNT = 12
CAUSE_RELATIVITIES = {"appliance": 1.0, "pipe": 1.5, "roof": 1.15, "sewer": 2.1}
GAMMA_SHAPE = 2.2


def simulate_claims(seed: int) -> pd.DataFrame:
    random_state = np.random.RandomState(seed)
    count = TRAINING_COUNT + TEST_COUNT
    size = random_state.uniform(9, 35, count)
    frame = pd.DataFrame(
        {
            "cause": random_state.choice(list(CAUSE_RELATIVITIES), count, p=[0.35, 0.3, 0.2, 0.15]),
            "floor_area": (size + random_state.normal(0, 0.6, count)).round(1),
            "rebuild_value": (1.6 * (size + random_state.normal(0, 0.6, count))).round(1),
            "sum_insured": (1.7 * (size + random_state.normal(0, 0.6, count))).round(1),
            "home_age": random_state.randint(1, 80, count),
            "delay": random_state.randint(0, 15, count),
            "basement": random_state.choice(["no", "yes"], count),
        }
    )
    delay_slope = np.where(frame["basement"] == "yes", 0.08, 0.03)
    log_relativity = 0.04 * size + 0.002 * frame["home_age"] + delay_slope * frame["delay"]
    mean = 1300 * frame["cause"].map(CAUSE_RELATIVITIES) * np.exp(log_relativity)
    frame["cost"] = np.ceil(random_state.gamma(GAMMA_SHAPE, mean / GAMMA_SHAPE))
    return frame


class SeverityCase:
    """One simulated claim file. Each fit is computed on first use."""

    def __init__(self, seed: int) -> None:
        frame = simulate_claims(seed)
        design = create_design_matrix(frame, [*NUMERIC_PREDICTORS, "cause", "basement"])
        design["delay:basementyes"] = design["delay"] * design["basementyes"]
        self.seed = seed
        self.training, self.test = frame[:TRAINING_COUNT], frame[TRAINING_COUNT:]
        self.X, self.X_test = design[:TRAINING_COUNT], design[TRAINING_COUNT:]
        self.cost = self.training["cost"].to_numpy()
        self.mean_cost = round(float(self.cost.mean()))
        self.median_cost = round(float(np.median(self.cost)))
        self.largest_costs = np.sort(self.cost)[-TRAINING_COUNT // 50 :]
        self.min_size_correlation = float(self.X[list(SIZE_MEASURES)].corr().to_numpy().min())

    @cached_property
    def linear_fit(self) -> GLMFit:
        return fit_glm(self.training.assign(cost=self.cost / 1000), FORMULA, "gaussian")

    @cached_property
    def fit(self) -> GLMFit:
        return fit_glm(self.training, FORMULA, "gamma", link="log")

    @cached_property
    def summary(self) -> str:
        return str(r.format_summary(self.fit, call=GLM_CALL))

    @cached_property
    def spread_by_third(self) -> pd.DataFrame:
        """The mean and standard deviation of the cost, by third of the fitted value."""
        thirds = assign_quantile_groups(self.fit.fitted_values.to_numpy(), 3)
        return self.training["cost"].groupby(thirds).agg(["mean", "std"]).round().astype(int)

    @cached_property
    def retransformed_mean(self) -> int:
        logged_response_fit = fit_glm(
            self.training, FORMULA.replace("cost", "log(cost)"), "gaussian"
        )
        return round(float(np.exp(logged_response_fit.fitted_values).mean()))

    @cached_property
    def grid(self) -> Grid:
        folds = assign_folds(TRAINING_COUNT)
        return cv_grid(self.X, self.cost, ALPHAS, folds, family="gamma", workers=1, progress=False)

    @cached_property
    def candidates(self) -> pd.DataFrame:
        """For each alpha, its best row and the first rows 0.5 and 1.4 standard errors above it."""
        rows = []
        for alpha in ALPHAS:
            curve = self.grid.curve(alpha).assign(alpha=alpha).sort_values("lam")
            best_row = curve.loc[curve["mean"].idxmin()]
            larger_lambda_rows = curve[curve["lam"] >= best_row["lam"]]
            for se_count in (0, 0.5, 1.4):
                rows.append(
                    larger_lambda_rows[
                        larger_lambda_rows["mean"] >= best_row["mean"] + se_count * best_row["se"]
                    ][:1]
                )
        return pd.concat(rows).set_axis(list("ABCDEF")).round(4)

    @cached_property
    def selections(self) -> pd.DataFrame:
        """Whether the lasso at lambda.1se keeps each size measure, by half-sample."""
        random_state, lam = np.random.RandomState(self.seed), self.grid.lambda_1se(1)
        rows = []
        for _ in range(RESAMPLE_COUNT):
            subsample_rows = random_state.permutation(TRAINING_COUNT)[: TRAINING_COUNT // 2]
            path = fit_path(
                self.X.iloc[subsample_rows], self.cost[subsample_rows], "gamma", lambdas=[lam]
            )
            rows.append(path.coef(lam)[list(SIZE_MEASURES)] != 0)
        return pd.DataFrame(rows)

    @cached_property
    def component_sds(self) -> list[float]:
        correlations = self.X[list(NUMERIC_PREDICTORS)].corr()
        return np.sqrt(np.linalg.eigvalsh(correlations)[::-1]).round(3).tolist()

    @cached_property
    def complexity_table(self) -> pd.DataFrame:
        """The smallest subtrees of a cost-complexity sequence, cross-validated."""
        X, root_node_mse = self.X.drop(columns="delay:basementyes").to_numpy(), self.cost.var()

        def create_tree(cp: float) -> DecisionTreeRegressor:
            return DecisionTreeRegressor(
                min_samples_leaf=15, ccp_alpha=cp * root_node_mse, random_state=1
            )

        pruning_path = create_tree(0).cost_complexity_pruning_path(X, self.cost)
        cps = pruning_path.ccp_alphas[::-1] / root_node_mse
        # The geometric mean of adjacent values lies inside each subtree's range of cp.
        midpoint_cps = np.sqrt(cps * np.r_[1, cps[:-1]])
        folds, rows = assign_folds(TRAINING_COUNT), []
        for cp, midpoint_cp in zip(cps, midpoint_cps, strict=True):
            tree = create_tree(midpoint_cp).fit(X, self.cost)
            if tree.get_n_leaves() > MAX_SPLIT_COUNT + 1:
                break
            predicted = np.empty(TRAINING_COUNT)
            for fold in range(FOLD_COUNT):
                fold_tree = create_tree(midpoint_cp).fit(X[folds != fold], self.cost[folds != fold])
                predicted[folds == fold] = fold_tree.predict(X[folds == fold])
            squares = (self.cost - predicted) ** 2 / root_node_mse
            rows.append(
                {
                    "CP": cp,
                    "nsplit": int(tree.get_n_leaves()) - 1,
                    "rel error": np.mean((self.cost - tree.predict(X)) ** 2) / root_node_mse,
                    "xerror": squares.mean(),
                    "xstd": squares.std() / np.sqrt(TRAINING_COUNT),
                }
            )
        return pd.DataFrame(rows).round(4)

    @cached_property
    def scored_test(self) -> pd.DataFrame:
        predicted = self.grid.paths[0].predict(self.X_test, self.candidates["lam"]["B"])
        return self.test.assign(
            predicted=predicted, quarter=assign_quantile_groups(np.asarray(predicted), 4)
        )

    @cached_property
    def test_rmses(self) -> tuple[float, float]:
        """The test RMSE of the ridge model and of the training mean, to the nearest 10 dollars."""
        cost = self.scored_test["cost"]
        model_rmse, null_rmse = (
            round(float(np.sqrt(np.mean((cost - predicted) ** 2))), -1)
            for predicted in (self.scored_test["predicted"], self.mean_cost)
        )
        return model_rmse, null_rmse

    @cached_property
    def test_means(self) -> pd.DataFrame:
        means = self.scored_test.groupby("quarter")[["predicted", "cost"]].mean()
        means.columns = ["Predicted", "Actual"]
        means.index = ["Lowest quarter", "Second", "Third", "Highest quarter"]
        return means.round(-2).astype(int)

    def plot_costs(self) -> Picture:
        counts, edges = np.histogram(self.cost, bins=10)
        return histogram(
            self.cost,
            bins=40,
            xlabel="Final cost (dollars)",
            ylabel="Claims",
            title="Final cost of the training claims",
            alt=f"A histogram of cost from {edges[0]:,.0f} to {edges[-1]:,.0f} dollars. Ten "
            f"ranges of equal width hold {counts.tolist()} claims.",
        )

    def plot_linear_residuals(self) -> Picture:
        thirds = assign_quantile_groups(self.linear_fit.fitted_values.to_numpy(), 3)
        ranges = self.linear_fit.compute_residuals().groupby(thirds).agg(["min", "max"]).round(1)
        return plot(
            self.linear_fit,
            "residuals",
            title="Linear regression of cost, in thousands of dollars",
            alt="Residuals against predicted values. In the left, middle and right thirds of the "
            f"points, the lowest and highest residuals are {ranges.to_numpy().tolist()}. "
            f"The lowest predicted value is {self.linear_fit.fitted_values.min():.1f}.",
        )

    def plot_path(self) -> Picture:
        return r.plot(
            self.grid.paths[1],
            alt="Coefficient lines against -Log(λ). All are at zero on the left. Moving right, "
            "they leave zero at different points, and the counts along the top rise.",
        )

    def plot_selections(self) -> Picture:
        counts = {
            **self.selections.sum(),
            "At least one of them": self.selections.any(axis=1).sum(),
        }
        return bars(
            counts,
            xlabel=f"Resamples, out of {RESAMPLE_COUNT}, in which the lasso kept it",
            title="Selection of the three measures of a home's size",
            alt="Bars: " + ", ".join(f"{name} {count}" for name, count in counts.items()) + ".",
        )

    def plot_test_means(self) -> Picture:
        means = self.test_means
        return bars(
            means,
            xlabel="Mean cost per claim (dollars)",
            title="Test claims, in quarters by predicted cost",
            alt=f"Bars from the lowest quarter to the highest. Predicted: "
            f"{means['Predicted'].tolist()}. Actual: {means['Actual'].tolist()}.",
        )


@cache
def load_case(seed: int) -> SeverityCase:
    return SeverityCase(seed)


def draw_case(draw: Draw) -> SeverityCase:
    return load_case(draw.choose_case(SEEDS))
