"""The simulated dog insurance policies of mock exam 1, with their fits and figures."""

from functools import cache, cached_property

import numpy as np
lazy import pandas as pd
lazy from sklearn.ensemble import GradientBoostingRegressor

from ...core.typing import BoolArray
from ...stats import deviance
from ..draws import Draw
from .mock_fitting import FOLD_COUNT, assign_folds, assign_quantile_groups, create_design_matrix
lazy from ...glm import GLMFit, fit_glm, fit_path
lazy from ...model_selection import Grid, cv_grid
lazy from ...views import Picture, bars, curves, format_coefficient_table, plot, r

# Each seed meets the conditions in tests/practice/mock_conditions.py.
# Recorded answers depend on the seeds and on their order.
SEEDS = (
    19, 42, 77, 81, 112, 154, 194, 240, 253, 259, 274, 283,
    339, 348, 379, 405, 410, 420, 460, 476, 479, 496, 528, 583,
)  # fmt: skip
TRAINING_COUNT, TEST_COUNT = 4000, 2000
PREDICTORS = ("stage", "size", "plan", "area", "channel")
FORMULA = "claims ~ stage + size + plan + area + offset(log(exposure))"
LARGER_FORMULA = "claims ~ stage * size + plan + area + channel + offset(log(exposure))"
LAMBDAS = np.exp(np.linspace(-1.5, -7.5, 41))
# R prints a long call on one line, with a gap where `deparse` broke it.
CV_CALL = (
    "cv.glmnet(x = X, y = claims, offset = log(exposure), lambda = lambda,      "
    'foldid = foldid, family = "poisson")'
)
FLAG_FREQUENCY = 0.9
BOOSTING_TREE_COUNT = 100
AREA_RELATIVITIES = {"city": 1.0, "coast": 1.0, "rural": 0.57, "suburb": 1.0, "town": 0.72}
SIZE_RELATIVITIES = {"large": 1.0, "medium": 0.78, "small": 0.6}
FREQUENCY_BY_AGE = (1.3, 1.1, 0.7, 0.63, 0.6, 0.62, 0.66, 0.75, 1.1, 1.25, 1.35, 1.45)


def simulate_policies(seed: int) -> pd.DataFrame:
    random_state = np.random.RandomState(seed)
    count = TRAINING_COUNT + TEST_COUNT
    age = random_state.randint(0, len(FREQUENCY_BY_AGE), count)
    is_full_year = random_state.uniform(size=count) < 0.55
    frame = pd.DataFrame(
        {
            "exposure": np.where(is_full_year, 1, random_state.uniform(0.1, 1, count).round(2)),
            "age": age,
            "stage": np.select([age < 2, age < 8], ["puppy", "adult"], "senior"),
            "size": random_state.choice(list(SIZE_RELATIVITIES), count, p=[0.4, 0.35, 0.25]),
            "plan": random_state.choice(["basic", "premium"], count, p=[0.6, 0.4]),
            "area": random_state.choice(
                list(AREA_RELATIVITIES), count, p=[0.33, 0.07, 0.18, 0.26, 0.16]
            ),
            "channel": random_state.choice(["broker", "online", "phone", "shelter"], count),
        }
    )
    frequency = (
        np.take(FREQUENCY_BY_AGE, age)
        * frame["size"].map(SIZE_RELATIVITIES)
        * frame["area"].map(AREA_RELATIVITIES)
        * np.where(frame["plan"] == "premium", 1.4, 1)
    )
    # An unobserved gamma multiplier makes the counts overdispersed.
    multiplier = random_state.gamma(1.5, 1 / 1.5, count)
    frame["claims"] = random_state.poisson(frequency * multiplier * frame["exposure"])
    frame["vet_visits"] = frame["claims"] + random_state.poisson(frame["exposure"])
    return frame


def sum_experience(frame: pd.DataFrame, column: str) -> pd.DataFrame:
    """Return the policies, whole years of exposure, claims and frequency by `column`."""
    groups = frame.groupby(column)
    totals = groups[["exposure", "claims"]].sum().round().astype(int)
    return totals.assign(policies=groups.size(), frequency=totals["claims"] / totals["exposure"])


class FrequencyCase:
    """One simulated portfolio. Each fit is computed on first use."""

    def __init__(self, seed: int) -> None:
        frame = simulate_policies(seed)
        design = create_design_matrix(frame, PREDICTORS)
        self.training, self.test = frame[:TRAINING_COUNT], frame[TRAINING_COUNT:]
        self.X, self.X_test = design[:TRAINING_COUNT], design[TRAINING_COUNT:]
        self.claims = self.training["claims"].to_numpy()
        self.offset = np.log(self.training["exposure"].to_numpy())
        self.experience_by_area = sum_experience(self.training, "area")
        self.experience_by_age = sum_experience(self.training, "age")
        self.claim_count = int(self.claims.sum())
        self.visit_correlation = round(self.training["vet_visits"].corr(self.training["claims"]), 2)

    @cached_property
    def fit(self) -> GLMFit:
        return fit_glm(self.training, FORMULA, "poisson")

    @cached_property
    def summary(self) -> str:
        call = (
            "glm(formula = claims ~ stage + size + plan + area + offset(log(exposure)), \n"
            "    family = poisson, data = train)"
        )
        return str(r.format_summary(self.fit, call=call))

    @cached_property
    def pearson_sum(self) -> float:
        return round(float((self.fit.compute_residuals("pearson") ** 2).sum()), 1)

    @cached_property
    def drop1_output(self) -> str:
        return str(r.print(fit_glm(self.training, LARGER_FORMULA, "poisson").compute_drop1()))

    def tune_lasso(self, is_fitting_row: BoolArray) -> Grid:
        return cv_grid(
            self.X[is_fitting_row],
            self.claims[is_fitting_row],
            alphas=[1],
            folds=assign_folds(int(is_fitting_row.sum())),
            family="poisson",
            lambdas=LAMBDAS,
            offset=self.offset[is_fitting_row],
            workers=1,
            progress=False,
        )

    @cached_property
    def grid(self) -> Grid:
        return self.tune_lasso(np.full(TRAINING_COUNT, True))

    @cached_property
    def cv_output(self) -> str:
        return str(r.print(self.grid, call=CV_CALL))

    @cached_property
    def coefficient_output(self) -> str:
        coefs = self.grid.paths[1].coef(self.grid.lambda_1se()).round(4)
        return "\n".join(format_coefficient_table(coefs.index, [("lambda.1se", coefs.to_numpy())]))

    @cached_property
    def fold_deviances(self) -> pd.DataFrame:
        """The mean deviance by outer fold, with the lasso tuned inside each one."""
        rows = []
        for fold in range(FOLD_COUNT):
            is_held_out = assign_folds(TRAINING_COUNT) == fold
            is_fitting_row = ~is_held_out
            grid = self.tune_lasso(is_fitting_row)
            claims, offset = self.claims[is_fitting_row], self.offset[is_fitting_row]
            baseline = fit_path(
                self.X[is_fitting_row], claims, "poisson", lambdas=[0], offset=offset
            )
            X, exposure = self.X[is_held_out], np.exp(self.offset[is_held_out])
            frequencies = {
                "No predictors": claims.sum() / np.exp(offset).sum(),
                "Unpenalized GLM": baseline.predict(X, 0, offset=np.zeros(len(X))),
                "Lasso": grid.paths[1].predict(X, grid.lambda_min(), offset=np.zeros(len(X))),
            }
            rows.append(
                {
                    name: deviance(self.claims[is_held_out], frequency * exposure, "poisson")
                    for name, frequency in frequencies.items()
                }
            )
        return pd.DataFrame(rows).round(4)

    @cached_property
    def boosting_errors(self) -> pd.DataFrame:
        """The weighted MSE of the frequency by tree count, as a percentage of that of no trees."""
        X = create_design_matrix(self.training, ["age", *PREDICTORS[1:]]).to_numpy()
        exposure = self.training["exposure"].to_numpy()
        frequency = self.claims / exposure
        is_fitting_row = assign_folds(TRAINING_COUNT) >= 2
        model = GradientBoostingRegressor(
            n_estimators=BOOSTING_TREE_COUNT, learning_rate=0.2, max_depth=3, random_state=1
        ).fit(X[is_fitting_row], frequency[is_fitting_row], sample_weight=exposure[is_fitting_row])
        mean = np.average(frequency[is_fitting_row], weights=exposure[is_fitting_row])
        squares = (np.array([np.full(len(X), mean), *model.staged_predict(X)]) - frequency) ** 2
        errors = pd.DataFrame(
            {
                "Fitting policies": squares[:, is_fitting_row] @ exposure[is_fitting_row],
                "Validation policies": squares[:, ~is_fitting_row] @ exposure[~is_fitting_row],
            }
        )
        return 100 * errors / errors.iloc[0]

    @cached_property
    def relativities(self) -> pd.Series:
        """The exponentiated coefficients of the lasso at lambda.min."""
        return np.exp(self.grid.paths[1].coef(self.grid.lambda_min())).round(2)

    @cached_property
    def scored_test(self) -> pd.DataFrame:
        frequency = self.grid.paths[1].predict(
            self.X_test, self.grid.lambda_min(), offset=np.zeros(TEST_COUNT)
        )
        return self.test.assign(
            frequency=frequency,
            expected=frequency * self.test["exposure"],
            fifth=assign_quantile_groups(np.asarray(frequency), 5),
        )

    @cached_property
    def flag_counts(self) -> pd.DataFrame:
        """The test policies by flag (rows) and by whether they had a claim (columns)."""
        scored_rows = self.scored_test
        return pd.crosstab(scored_rows["frequency"] >= FLAG_FREQUENCY, scored_rows["claims"] > 0)

    @cached_property
    def test_frequencies(self) -> pd.DataFrame:
        """Claims per 100 years of exposure, by fifth of predicted frequency."""
        totals = self.scored_test.groupby("fifth")[["expected", "claims", "exposure"]].sum()
        rates = 100 * totals[["expected", "claims"]].div(totals["exposure"], axis=0)
        rates.columns = ["Predicted", "Actual"]
        rates.index = ["Lowest fifth", "Second", "Third", "Fourth", "Highest fifth"]
        return rates.round().astype(int)

    def plot_area_draft(self) -> Picture:
        counts = self.experience_by_area["claims"].tolist()
        return curves(
            {"code": [1, 2, 3, 4, 5], "value": counts},
            "code",
            xlabel="x",
            ylabel="value",
            title="Your assistant's graph",
            alt=f"A line joins the values {counts} at x = 1 to 5. The axes read x and value.",
        )

    def plot_age_frequencies(self) -> Picture:
        frequencies = self.experience_by_age["frequency"].round(2)
        return curves(
            frequencies.rename("Claims per year"),
            xlabel="Age of the dog (years)",
            ylabel="Claims per year of exposure",
            title="Claim frequency by age, in the training set",
            alt=f"A line of claims per year at ages 0 to 11: {frequencies.tolist()}.",
        )

    def plot_residuals(self) -> Picture:
        return plot(
            self.fit,
            "residuals",
            title="Poisson GLM of claims, with an offset for exposure",
            alt="Pearson residuals against predicted values. The points lie in separate bands "
            "that fall to the right, and reach much further above zero than below. The running "
            "average stays close to zero.",
        )

    def plot_tuning_curve(self) -> Picture:
        lambda_1se_position, lambda_min_position = -np.log(
            [self.grid.lambda_1se(), self.grid.lambda_min()]
        )
        return r.plot(
            self.grid,
            alt="Poisson deviance with error bars against -Log(λ). The curve falls from the left "
            f"and flattens. Dotted lines stand at {lambda_1se_position:.2f} and "
            f"{lambda_min_position:.2f}.",
        )

    def plot_boosting_errors(self) -> Picture:
        displayed_errors = self.boosting_errors.loc[[0, 5, 10, 20, 50, 100]].round(1)
        return curves(
            self.boosting_errors,
            xlabel="Number of trees",
            ylabel="Error (no trees = 100)",
            title="The boosted model's error",
            alt=f"Two lines. At {displayed_errors.index.tolist()} trees, the error is "
            f"{displayed_errors['Fitting policies'].tolist()} for the fitting policies and "
            f"{displayed_errors['Validation policies'].tolist()} for the validation policies.",
        )

    def plot_test_frequencies(self) -> Picture:
        rates = self.test_frequencies
        return bars(
            rates,
            xlabel="Claims per 100 years of exposure",
            title="Test policies, in fifths by predicted frequency",
            alt=f"Bars from the lowest fifth to the highest. Predicted: "
            f"{rates['Predicted'].tolist()}. Actual: {rates['Actual'].tolist()}.",
        )


@cache
def load_case(seed: int) -> FrequencyCase:
    return FrequencyCase(seed)


def draw_case(draw: Draw) -> FrequencyCase:
    return load_case(draw.choose_case(SEEDS))
