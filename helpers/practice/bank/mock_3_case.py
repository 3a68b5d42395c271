"""The simulated workplace injury claims of mock exam 3, with their fits and figures."""

from functools import cache, cached_property

import numpy as np
lazy import pandas as pd
lazy from sklearn.ensemble import RandomForestClassifier

from ...core.typing import FloatArray
from ...stats import auc, compute_roc_curve, log_loss
from ..draws import Draw
from .mock_fitting import FOLD_COUNT, assign_folds, assign_quantile_groups, create_design_matrix
lazy from ...glm import GLMFit, StepwiseSelection, fit_glm, select_stepwise
lazy from ...model_selection import Grid, cv_grid
lazy from ...views import Picture, bars, curves, plot, r

# Each seed meets the conditions in tests/practice/mock_conditions.py.
# Recorded answers depend on the seeds and on their order.
SEEDS = (
    3, 12, 15, 19, 26, 38, 44, 48, 50, 62, 67, 69,
    71, 83, 89, 93, 104, 118, 128, 141, 147, 161, 172, 174,
)  # fmt: skip
TRAINING_COUNT, TEST_COUNT = 3000, 1000
CALL_COUNT = 200
MAIL_COUNT = 11
PREDICTORS = ("injury", "work", "program", "lag", "tenure", "wage")
FORMULA = "disputed ~ injury + work + program + log(lag) + tenure + wage"
GLM_CALL = (
    "glm(formula = disputed ~ injury + work + program + log(lag) + \n"
    "    tenure + wage, family = binomial, data = train)"
)
ALPHA = 0.5
LAMBDAS = np.exp(np.linspace(-1, -8, 36))
# R prints a long call on one line, with a gap where `deparse` broke it.
CV_CALL = (
    "cv.glmnet(x = X, y = disputed, lambda = lambda, foldid = foldid,      "
    'family = "binomial", alpha = 0.5)'
)
INJURY_EFFECTS = {"back": 0.0, "cut": -1.1, "fracture": -0.5, "strain": -0.3}
TENURES = (0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20)


def simulate_claims(seed: int) -> pd.DataFrame:
    random_state = np.random.RandomState(seed)
    count = TRAINING_COUNT + TEST_COUNT
    is_manual = random_state.uniform(size=count) < 0.5
    has_program = random_state.uniform(size=count) < np.where(is_manual, 0.84, 0.16)
    frame = pd.DataFrame(
        {
            "injury": random_state.choice(list(INJURY_EFFECTS), count),
            "work": np.where(is_manual, "manual", "clerical"),
            "program": np.where(has_program, "yes", "no"),
            "lag": np.ceil(np.exp(random_state.uniform(-0.3, 4.1, count))),
            "tenure": random_state.uniform(0, 20, count).round(1),
            "wage": random_state.uniform(14, 48, count).round(2),
            "channel": random_state.choice(["app", "phone"], count),
        }
    )
    log_odds = (
        -2.75
        + frame["injury"].map(INJURY_EFFECTS)
        + 1.7 * is_manual
        - 0.65 * has_program
        + 0.55 * np.log(frame["lag"])
        - 0.07 * frame["tenure"]
    )
    frame["disputed"] = (random_state.logistic(size=count) < log_odds).astype(int)
    # A level with no events gives the quasi-complete separation of task 3.
    frame.loc[frame.index[frame["disputed"] == 0][:MAIL_COUNT], "channel"] = "mail"
    return frame


class DisputeCase:
    """One simulated claim file. Each fit is computed on first use."""

    def __init__(self, seed: int) -> None:
        frame = simulate_claims(seed)
        design = create_design_matrix(frame.assign(lag=np.log(frame["lag"])), PREDICTORS)
        self.training, self.test = frame[:TRAINING_COUNT], frame[TRAINING_COUNT:]
        self.X, self.X_test = design[:TRAINING_COUNT], design[TRAINING_COUNT:]
        self.disputed = self.training["disputed"].to_numpy()
        self.dispute_count = int(self.disputed.sum())
        self.dispute_rate = self.dispute_count / TRAINING_COUNT

    @cached_property
    def log_odds_by_lag(self) -> pd.DataFrame:
        lag_bands = pd.cut(self.training["lag"], [0, 2, 5, 12, 30, np.inf])
        means = self.training.groupby(lag_bands)[["lag", "disputed"]].mean()
        log_odds = np.log(means["disputed"] / (1 - means["disputed"]))
        return pd.DataFrame({"lag": means["lag"].round(1), "log_odds": log_odds.round(2)})

    @cached_property
    def rates_by_program(self) -> pd.DataFrame:
        """The dispute rate ("mean") and claim count ("count") by program and work, with "All"."""
        return self.training.pivot_table(
            "disputed", "program", "work", aggfunc=["mean", "count"], margins=True
        )

    @cached_property
    def channel_summary(self) -> str:
        fit = fit_glm(self.training, "disputed ~ channel", "binomial")
        call = "glm(formula = disputed ~ channel, family = binomial, data = train)"
        return str(r.format_summary(fit, call=call, note=False))

    @cached_property
    def fit(self) -> GLMFit:
        return fit_glm(self.training, FORMULA, "binomial")

    @cached_property
    def summary(self) -> str:
        return str(r.format_summary(self.fit, call=GLM_CALL))

    @cached_property
    def selection(self) -> StepwiseSelection:
        return select_stepwise(self.fit, "backward", "bic")

    @cached_property
    def step_output(self) -> str:
        return str(r.print(self.selection))

    def tune_elastic_net(self, X: pd.DataFrame, disputed: FloatArray) -> Grid:
        return cv_grid(
            X,
            disputed,
            alphas=[ALPHA],
            folds=assign_folds(len(X)),
            metric="deviance",
            family="binomial",
            lambdas=LAMBDAS,
            workers=1,
            progress=False,
        )

    @cached_property
    def grid(self) -> Grid:
        return self.tune_elastic_net(self.X, self.disputed)

    @cached_property
    def cv_output(self) -> str:
        return str(r.print(self.grid, call=CV_CALL))

    @cached_property
    def out_of_fold_probabilities(self) -> FloatArray:
        """The elastic net's predictions, with lambda tuned inside each fold."""
        folds, probabilities = assign_folds(TRAINING_COUNT), np.empty(TRAINING_COUNT)
        for fold in range(FOLD_COUNT):
            grid = self.tune_elastic_net(self.X[folds != fold], self.disputed[folds != fold])
            path = grid.paths[ALPHA]
            probabilities[folds == fold] = path.predict(self.X[folds == fold], grid.lambda_min())
        return probabilities

    @cached_property
    def out_of_fold_auc(self) -> float:
        return round(auc(self.disputed, self.out_of_fold_probabilities), 2)

    @cached_property
    def confusion_counts(self) -> list[int]:
        """The true negatives, false negatives, false positives and true positives at 0.5."""
        is_flagged = self.out_of_fold_probabilities >= 0.5
        return np.bincount(2 * is_flagged + self.disputed, minlength=4).tolist()

    @cached_property
    def forest(self) -> RandomForestClassifier:
        """A forest fitted without fold 0, which validates it."""
        is_fitting_row = assign_folds(TRAINING_COUNT) != 0
        model = RandomForestClassifier(60, max_features=3, min_samples_leaf=10, random_state=1)
        return model.fit(self.X[is_fitting_row].to_numpy(), self.disputed[is_fitting_row])

    @cached_property
    def importances(self) -> pd.Series:
        """Each variable's percentage of the decrease in impurity, summed over its dummies."""
        importance_by_column = pd.Series(100 * self.forest.feature_importances_, self.X.columns)
        totals = {name: importance_by_column.filter(regex=f"^{name}").sum() for name in PREDICTORS}
        return pd.Series(totals).sort_values(ascending=False).round().astype(int)

    @cached_property
    def partial_dependence(self) -> pd.Series:
        rows = np.vstack([self.X.assign(tenure=tenure).to_numpy() for tenure in TENURES])
        probabilities = self.forest.predict_proba(rows)[:, 1].reshape(len(TENURES), -1)
        return pd.Series(probabilities.mean(axis=1), TENURES, name="Average").round(3)

    @cached_property
    def validation_log_losses(self) -> dict[str, float]:
        is_held_out = assign_folds(TRAINING_COUNT) == 0
        disputed = self.disputed[is_held_out]
        probabilities = {
            "No predictors": np.full(len(disputed), self.disputed[~is_held_out].mean()),
            "Elastic net": self.out_of_fold_probabilities[is_held_out],
            "Random forest": self.forest.predict_proba(self.X[is_held_out].to_numpy())[:, 1],
        }
        return {name: round(log_loss(disputed, p), 3) for name, p in probabilities.items()}

    @cached_property
    def test_dispute_counts(self) -> dict[str, int]:
        """The disputes among all test claims, and among those that each rule selects."""
        disputed = self.test["disputed"].to_numpy()
        scores = {
            "model": self.grid.paths[ALPHA].predict(self.X_test, self.grid.lambda_min()),
            "present": self.test["lag"],
        }
        counts = {"all": int(disputed.sum())}
        for name, score in scores.items():
            groups = assign_quantile_groups(-np.asarray(score), TEST_COUNT // CALL_COUNT)
            counts[name] = int(disputed[groups == 0].sum())
        return counts

    def plot_log_odds(self) -> Picture:
        table = self.log_odds_by_lag
        return curves(
            table.reset_index(drop=True),
            "lag",
            xlabel="Mean lag in the band (days)",
            ylabel="Log odds of a dispute",
            title="Disputes in five bands of lag, in the training set",
            alt=f"A line through the log odds {table['log_odds'].tolist()} at lags of "
            f"{table['lag'].tolist()} days.",
        )

    def plot_tuning_curve(self) -> Picture:
        lambda_min_position, lambda_1se_position = np.log(
            [self.grid.lambda_min(), self.grid.lambda_1se()]
        )
        return r.plot(
            self.grid,
            sign_lambda=1,
            alt="Binomial deviance with error bars against Log(λ). The curve is nearly level on "
            f"the left, and rises on the right. Dotted lines stand at {lambda_min_position:.1f} "
            f"and {lambda_1se_position:.1f}.",
        )

    def plot_roc_curve(self) -> Picture:
        return plot(compute_roc_curve(self.disputed, self.out_of_fold_probabilities))

    def plot_importances(self) -> Picture:
        return bars(
            self.importances,
            xlabel="Share of the total decrease in Gini impurity (%)",
            title="Variable importance in the random forest",
            alt="Bars: "
            + ", ".join(f"{name} {share}" for name, share in self.importances.items())
            + ".",
        )

    def plot_partial_dependence(self) -> Picture:
        return curves(
            self.partial_dependence,
            xlabel="Tenure (years)",
            ylabel="Predicted probability of a dispute",
            title="Partial dependence on tenure in the random forest",
            alt=f"A line through {self.partial_dependence.tolist()} at tenures of 0, 2, ..., 20.",
        )


@cache
def load_case(seed: int) -> DisputeCase:
    return DisputeCase(seed)


def draw_case(draw: Draw) -> DisputeCase:
    return load_case(draw.choose_case(SEEDS))
