"""The qualitative statements in each mock exam, as conditions on its simulated case.

Each function yields a statement and whether it holds with a margin. A seed belongs in a case
module's SEEDS only if all of them do.
"""

import numpy as np

from helpers.practice.bank.mock_2_case import NUMERIC_PREDICTORS, SIZE_MEASURES
from helpers.practice.bank.mock_3_case import ALPHA, CALL_COUNT, MAIL_COUNT
from helpers.practice.bank.mock_parts import read_printed_row


def check_tuning_output(grid, output):
    lambda_min_count, lambda_1se_count = (
        read_printed_row(output, row, 5)[4] for row in ("min", "1se")
    )
    means = grid.table["mean"].to_numpy()
    yield "lambda.1se keeps fewer coefficients", 3 <= lambda_1se_count <= lambda_min_count - 2
    _, _, best_measure, best_se = read_printed_row(output, "min", 4)
    one_se_measure = read_printed_row(output, "1se", 3)[2]
    yield "lambda.1se is eligible as printed", one_se_measure <= best_measure + best_se
    yield "lambda.min is inside the path", means.argmin() < len(means) - 1
    yield "lambda.min is not a numerical tie", np.diff(np.sort(means))[0] > 2e-7


def check_frequency_case(case):
    yield "vet_visits is strongly correlated", case.visit_correlation > 0.6
    yield "most policies have no claim", (case.claims == 0).mean() > 0.55
    claims = case.experience_by_area["claims"]
    yield "the city has the most claims", claims.idxmax() == "city"
    yield "the coast has far fewer claims", claims["coast"] < claims["city"] / 3
    frequency_by_age = case.experience_by_age["frequency"]
    yield (
        "age has a U shape",
        min(frequency_by_age[0], frequency_by_age[11]) > 1.4 * frequency_by_age.iloc[2:8].max(),
    )
    p_values = case.fit.coefficients["p_value"]
    yield "coast and suburb have no stars", p_values[["areacoast", "areasuburb"]].min() > 0.15
    yield "town has stars", p_values["areatown"] < 0.005
    yield "rural has a tiny p-value", p_values["arearural"] < 1e-8
    rural_coef = case.fit.coefficients["estimate"]["arearural"]
    yield "the rural coefficient is not its percentage", np.exp(rural_coef) - 1 - rural_coef > 0.07
    yield "the counts are overdispersed", case.pearson_sum > 1.3 * case.fit.df_residual
    aics = [read_printed_row(case.drop1_output, term, 3)[2] for term in ("plan", "area", "channel")]
    aics.append(read_printed_row(case.drop1_output, "<none>", 2)[1])
    interaction_aic = read_printed_row(case.drop1_output, "stage:size", 3)[2]
    yield "the interaction is dropped first", interaction_aic < min(aics) - 1
    yield from check_tuning_output(case.grid, case.cv_output)
    coefs = case.grid.paths[1].coef(case.grid.lambda_1se())
    yield "the lasso keeps rural, not coast", coefs["areacoast"] == 0 and coefs["arearural"] < -0.05
    fold_deviances = case.fold_deviances
    differences = fold_deviances["Lasso"] - fold_deviances["Unpenalized GLM"]
    yield (
        "the predictors help in every fold",
        (fold_deviances["No predictors"] > fold_deviances["Lasso"] + 0.04).all(),
    )
    yield "the penalty is a near-tie", abs(differences.mean()) < 0.001
    yield "the wins are mixed", 2 <= (differences < 0).sum() <= 3 and (differences != 0).all()
    training_deviance = case.fit.deviance / len(case.claims)
    yield "the training score is lower", training_deviance < fold_deviances["Lasso"].mean() - 0.002
    fitting_errors, validation_errors = case.boosting_errors.to_numpy().T
    yield "the fitting error falls", (np.diff(fitting_errors) < 0).all()
    yield (
        "boosting overfits",
        8 <= validation_errors.argmin() <= 35
        and validation_errors[-1] > validation_errors.min() + 1.5,
    )
    yield "the table's cells have three digits", case.flag_counts.stack().between(100, 999).all()
    relativities = case.relativities
    yield "puppies and seniors claim more", relativities[["stagepuppy", "stagesenior"]].min() > 1.4
    yield "small dogs claim less", relativities["sizesmall"] < 0.8
    yield "the premium plan claims more", relativities["planpremium"] > 1.2
    rates = case.test_frequencies
    yield "the test fifths are in order", rates["Actual"].is_monotonic_increasing
    yield (
        "the test predictions are close",
        (rates["Actual"] / rates["Predicted"]).between(0.87, 1.15).all(),
    )


def check_severity_case(case):
    yield "the mean is well above the median", case.median_cost < 0.8 * case.mean_cost
    yield (
        "the largest claims hold much of the cost",
        case.largest_costs.sum() > 0.09 * case.cost.sum(),
    )
    lower_quartile, upper_quartile = np.percentile(case.cost, [25, 75])
    fence = upper_quartile + 1.5 * (upper_quartile - lower_quartile)
    yield "the largest claims are outliers", case.largest_costs.min() > fence
    yield "the size measures are collinear", case.min_size_correlation > 0.985
    fitted_values, residuals = case.linear_fit.fitted_values, case.linear_fit.compute_residuals()
    yield "some linear predictions are negative", fitted_values.nsmallest(3).max() < -0.4
    yield "the residuals are right-skewed", residuals.max() > -2 * residuals.min()
    is_above_median = fitted_values > fitted_values.median()
    yield (
        "the residuals fan out",
        residuals[is_above_median].std() > 2 * residuals[~is_above_median].std(),
    )
    coefficients_of_variation = case.spread_by_third["std"] / case.spread_by_third["mean"]
    yield (
        "the coefficient of variation is level",
        coefficients_of_variation.max() < 1.18 * coefficients_of_variation.min(),
    )
    yield "the logged model falls short", case.retransformed_mean < 0.85 * case.mean_cost
    estimates, p_values = case.fit.coefficients["estimate"], case.fit.coefficients["p_value"]
    size_measures = list(SIZE_MEASURES)
    yield "no size measure is significant", p_values[size_measures].min() > 0.1
    yield "the basement's main effect is not significant", p_values["basementyes"] > 0.2
    interaction = "delay:basementyes"
    yield "the interaction is clear", p_values[interaction] < 0.001 and estimates[interaction] > 0
    yield "delay has a positive slope", estimates["delay"] > 0.01
    table = case.candidates
    margins = table["mean"] - table["mean"].min() - table["se"][table["mean"].idxmin()]
    yield "one candidate is the best", abs(table["mean"]["A"] - table["mean"]["D"]) > 0.00005
    yield "A, B, D and E are eligible", (margins[list("ABDE")] < -0.002).all()
    yield "C and F are not eligible", (margins[list("CF")] > 0.002).all()
    yield "E is the sparsest eligible", table["nonzero"]["E"] < table["nonzero"][list("ABD")].min()
    counts = case.selections.sum()
    yield "the selection is unstable", counts.is_unique and 22 <= counts.max() <= 34
    yield "one measure is usually dropped", 3 <= counts.min() <= 16
    yield "size is always selected", case.selections.any(axis="columns").all()
    _, vectors = np.linalg.eigh(case.X[list(NUMERIC_PREDICTORS)].corr())
    loadings = np.abs(vectors[:, -1])
    yield "the first component is size", loadings[:3].min() > 0.56 and loadings[3:].max() < 0.1
    complexity_table = case.complexity_table
    best_row = complexity_table.loc[complexity_table["xerror"].idxmin()]
    gaps = complexity_table["xerror"] - best_row["xerror"] - best_row["xstd"]
    yield "no tree is at the threshold", gaps.abs().min() > 0.003
    yield (
        "the rule prunes the tree",
        2 <= complexity_table["nsplit"][gaps < 0].min() < best_row["nsplit"],
    )
    yield "the last tree is not the best", best_row["nsplit"] < complexity_table["nsplit"].max()
    coefs = case.grid.paths[0].coef(table["lam"]["B"])
    strong_terms = ["causesewer", "causepipe", "delay", interaction, *size_measures]
    yield "the final model's drivers are positive", (coefs[strong_terms] > 0.001).all()
    rmse, null_rmse = case.test_rmses
    yield "the model beats the flat reserve", rmse < 0.88 * null_rmse
    total_ratio = case.scored_test["predicted"].sum() / case.scored_test["cost"].sum()
    yield "the reserves are about adequate", 0.96 < total_ratio < 1.05
    yield "the test quarters are in order", case.test_means["Actual"].is_monotonic_increasing


def check_dispute_case(case):
    lags, log_odds = case.log_odds_by_lag.to_numpy().T
    slopes = np.diff(log_odds) / np.diff(lags)
    yield "the lag effect rises and flattens", slopes[-1] > 0.005 and (np.diff(slopes) < 0).all()
    yield "log(lag) follows the curve", np.corrcoef(np.log(lags), log_odds)[0, 1] > 0.95
    yield "twice the average risk is well under 0.5", case.dispute_rate < 0.18
    rates = case.rates_by_program["mean"]
    ratios = rates.loc["yes"] / rates.loc["no"]
    yield "programs go with fewer disputes in each job", ratios[["clerical", "manual"]].max() < 0.8
    yield "programs go with more disputes overall", ratios["All"] > 1.2
    yield "manual work has far more disputes", rates["manual"]["All"] > 2 * rates["clerical"]["All"]
    mail = case.training.query("channel == 'mail'")
    yield "no mail claim is disputed", len(mail) == MAIL_COUNT and not mail["disputed"].any()
    yield "wage has a large p-value", 0.25 < case.fit.coefficients["p_value"]["wage"] < 0.9
    yield "the search drops only wage", case.selection.steps["change"].tolist()[1:] == ["- wage"]
    criteria = case.selection.candidates[-1]["aic"]
    yield "the search stops clearly", criteria.drop("<none>").min() > criteria["<none>"] + 1
    yield from check_tuning_output(case.grid, case.cv_output)
    curve = case.grid.table.sort_values("lam")
    yield "the curve is flat on the left", curve["mean"].iloc[0] < curve["mean"].min() + 0.001
    yield "the strongest penalty keeps nothing", (curve["nonzero"].iloc[-3:] == 0).all()
    true_negatives, false_negatives, _, true_positives = case.confusion_counts
    accuracy = (true_negatives + true_positives) / len(case.disputed)
    yield "doing nothing is about as accurate", abs(accuracy - (1 - case.dispute_rate)) < 0.01
    yield "most disputes are missed", 10 <= true_positives < false_negatives / 4
    yield "wage outranks work", case.importances["wage"] >= case.importances["work"] + 3
    dependence = case.partial_dependence
    yield (
        "the prediction falls with tenure",
        dependence[0] > dependence[10] > dependence[20] + 0.005,
    )
    yield "the fall is large", dependence[0] > dependence[20] + 0.06
    yield "the bumps are small", dependence.diff().max() < 0.02
    losses = case.validation_log_losses
    yield (
        "the elastic net beats the forest",
        losses["Elastic net"] < losses["Random forest"] - 0.003,
    )
    coefs = case.grid.paths[ALPHA].coef(case.grid.lambda_min())
    yield "lag and manual work raise the score", coefs[["lag", "workmanual"]].min() > 0.3
    yield "tenure and cuts lower the score", coefs["tenure"] < -0.03 and coefs["injurycut"] < -0.5
    counts = case.test_dispute_counts
    yield "the model beats the present rule", counts["model"] >= counts["present"] + 10
    yield "most chosen claims are not disputed", counts["model"] < 0.45 * CALL_COUNT
