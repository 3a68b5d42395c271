"""Exercises on the roles of the data, and on leaks from one role into another."""

import numpy as np

from ...core.formatting import format_decimal
from ...core.typing import FloatArray
from ..answers import Choice, Function, Number, Select, Written, Wrong
from ..catalog import Problem, add_version, exercise
from ..draws import Draw
from ..markdown import format_code, format_steps, format_table, format_values
from ..mistakes import deployment, leakage, penalties

ALL_ROWS_FEEDBACK = "That uses the held-out rows too, so they are no longer new to the model."
HELD_OUT_ROWS_FEEDBACK = (
    "That uses the held-out rows' own values. In use, new rows may arrive one at a time."
)


@add_version(2)
@exercise("rows-in-each-role", "Rows in each role", "calculate", level=1)
def generate_rows_in_each_role(draw: Draw) -> Problem:
    if draw.uses_worked_figures:
        row_count, test_count, fold_count = 1000, 200, 5
    else:
        row_count, fold_count = 200 * draw.integer(3, 25), draw.choice([4, 5, 10])
        test_count = row_count * draw.choice([10, 20, 30]) // 100
    tuning_count = row_count - test_count
    held_out_count, leaky_held_out_count = tuning_count // fold_count, row_count // fold_count
    wrong_answers = [
        Wrong(
            leakage.TEST_ROWS_IN_FOLDS,
            (tuning_count, leaky_held_out_count, row_count - leaky_held_out_count),
            "You cut the folds from all the policies. The test rows are in none of them.",
        ),
        Wrong(
            leakage.ROLES_SWAPPED,
            (tuning_count, tuning_count - held_out_count, held_out_count),
            "Each round holds out one fold, and fits to all the others.",
        ),
    ]
    return Problem(
        prompt=[
            f"A study has {row_count:,} policies and six numeric predictors. It sets {test_count} "
            f"policies aside for testing, and tunes by {fold_count}-fold cross-validation.",
            "How many policies are used for tuning? In each round, how many are held out to be "
            "scored, and how many is the model fitted to?",
        ],
        data={"rows": row_count, "test": test_count, "folds": fold_count},
        answer=Number(
            (tuning_count, held_out_count, tuning_count - held_out_count),
            None,
            wrong_answers,
            names=("tuning", "held out", "fitted"),
        ),
        takeaway="The test rows take no part until the one final assessment.",
        hints=[
            "Take the test rows away first.",
            "Cut the rest into equal folds, and hold one out.",
        ],
        solution=[
            f"{row_count:,} − {test_count} = **{tuning_count}** are for tuning. Each round holds "
            f"out {tuning_count} / {fold_count} = **{held_out_count}**, and fits to the other "
            f"**{tuning_count - held_out_count}**."
        ],
    )


KNOWN_FIELDS = ["Driver's age at renewal", "Claims before renewal", "Vehicle's age at renewal"]
KNOWN_FIELDS += ["Deductible on the expiring policy", "Postcode's region", "Years insured so far"]
POST_OUTCOME_FIELDS = ["Days from the accident to its report", "Repair shop used during the year"]
POST_OUTCOME_FIELDS += [
    "Adjuster assigned during the year",
    "No-claims discount at the end of the year",
]


@exercise("fields-known-in-time", "Which fields may the model use?", "choose", level=1)
def generate_fields_known_in_time(draw: Draw) -> Problem:
    known_fields = draw.sample(KNOWN_FIELDS, draw.integer(2, 3))
    post_outcome_fields = draw.sample(POST_OUTCOME_FIELDS, 2)
    post_outcome_feedback = (
        "is filled in only once the year is under way, and gives its outcome away."
    )
    identifier_feedback = (
        "A policy number is known in time, but it is only a label and describes no risk."
    )
    omission_mistakes = [
        Wrong(
            leakage.KNOWN_FIELD_DROPPED,
            field,
            "You left out a field that is on file before the year begins, and so is fair to use.",
        )
        for field in known_fields
    ]
    selection_mistakes = [
        Wrong(leakage.POST_OUTCOME_FIELD, field, f"“{field}” {post_outcome_feedback}")
        for field in post_outcome_fields
    ]
    return Problem(
        prompt=[
            "On the day that a motor policy renews, a model will predict whether it has a claim in "
            "the coming year. The table for training was extracted after that year had ended. "
            "Which of its fields are sound candidates for predictors?"
        ],
        data={"fields": sorted([*known_fields, *post_outcome_fields, "Policy number"])},
        answer=Select(
            draw,
            omission_mistakes,
            [
                *selection_mistakes,
                Wrong(leakage.IDENTIFIER_AS_PREDICTOR, "Policy number", identifier_feedback),
            ],
        ),
        takeaway="Ask of each field: would I have this value at the moment of prediction?",
        hints=["Imagine that it is renewal day. What is on file?", "Does it describe the risk?"],
        solution=[
            f"These are known on renewal day. “{post_outcome_fields[0]}” and "
            f"“{post_outcome_fields[1]}” aren't. {identifier_feedback}"
        ],
    )


@exercise("audit-the-rows", "Audit a table", "read", level=2)
def generate_audit_the_rows(draw: Draw) -> Problem:
    ids = draw.sample(range(4101, 4199), 5)
    ages, vehicle_values = draw.integers(30, 60, 5).tolist(), draw.integers(12, 38, 5).tolist()
    years_licensed = [age - draw.integer(18, 25) for age in ages]
    years_licensed[1] = ages[1] + draw.integer(2, 9)
    vehicle_values[2] *= 1000
    ages[3], years_licensed[3] = draw.integer(84, 91), draw.integer(55, 64)
    row_order = draw.shuffled([0, 0, 1, 2, 3, 4])
    names = ["Policy", "Driver's age", "Years licensed", "Vehicle value ($000)"]
    column_values = [list(map(str, ids)), ages, years_licensed, vehicle_values]
    columns = {
        name: [field[row] for row in row_order]
        for name, field in zip(names, column_values, strict=True)
    }
    policy_labels = [f"Policy {policy_id}" for policy_id in ids]
    omission_mistakes = [
        Wrong(
            leakage.MISSED_DUPLICATE,
            policy_labels[0],
            "Check that there really is one row a policy.",
        ),
        Wrong(
            leakage.MISSED_INVALID_VALUE,
            policy_labels[1],
            "Read across the rows: can the values all be true?",
        ),
        Wrong(
            leakage.MISSED_INVALID_VALUE,
            policy_labels[2],
            "Check each value against its column's unit.",
        ),
    ]
    selection_mistakes = [
        Wrong(
            leakage.OUTLIER_AS_ERROR,
            policy_labels[3],
            f"{policy_labels[3]}'s driver is old, which is no error.",
        ),
        Wrong(
            None,
            policy_labels[4],
            f"{policy_labels[4]} appears once, and its values are consistent.",
        ),
    ]
    return Problem(
        prompt=[
            "This extract of private cars should have one row a policy.",
            format_table(columns),
            "Which policies have an error to resolve before the data is split?",
        ],
        data={"policy": columns["Policy"]}
        | dict(zip(["age", "licensed", "value"], list(columns.values())[1:], strict=True)),
        answer=Select(draw, omission_mistakes, selection_mistakes),
        takeaway="A duplicate can straddle a split, and no penalty repairs a bad value.",
        hints=["Look down each column, then across each row.", "Unusual is not the same as wrong."],
        solution=[
            f"{policy_labels[0]} appears twice. {policy_labels[1]}'s driver has been licensed for "
            f"longer than they have lived. {policy_labels[2]}'s value looks like dollars in a "
            "column of thousands."
        ],
    )


@add_version(2)
@exercise("median-before-the-folds", "A median taken too early", "flaw", level=2)
def generate_median_before_the_folds(draw: Draw) -> Problem:
    row_count = 600 if draw.uses_worked_figures else 25 * draw.integer(16, 39)
    tuning_count = row_count * 4 // 5
    fitting_count = tuning_count * 4 // 5
    wrong_answers = [
        Wrong(
            leakage.SOUND_STEP_SUSPECTED,
            f"The folds are at fault. They should be cut from all {row_count} records.",
            "The folds are right to leave the test records out.",
        ),
        Wrong(
            leakage.LEARNED_FROM_ALL,
            f"It leaks. Take one median from the {tuning_count} records, and use it in every fold.",
            "That protects the test set, but each held-out fold still shapes the median.",
        ),
        Wrong(
            leakage.LEARNED_FROM_HELD_OUT,
            "It leaks. Fill the gaps in a held-out fold with the median of that fold.",
            HELD_OUT_ROWS_FEEDBACK,
        ),
        Wrong(
            leakage.LEARNED_FROM_ALL,
            "Nothing is wrong, because a median doesn't use the response.",
            "That keeps the leak small, but held-out records still shape what the model is given.",
        ),
    ]
    expected = f"It leaks. Each round needs a new median, from its {fitting_count} fitting records."
    return Problem(
        prompt=[
            f"An analyst has {row_count} records, and fills the missing incomes with the median of "
            f"all {row_count}. She then sets {row_count - tuning_count} aside for testing, and "
            f"tunes by five-fold cross-validation on the other {tuning_count}. "
            "Which review of her work is right?"
        ],
        data={"rows": row_count, "tuning": tuning_count, "folds": 5},
        answer=Choice(draw, expected, wrong_answers),
        takeaway="This leak is usually tiny, but the same habit stops the large ones.",
        hints=["Is the median learned from data?", "Which rows may one round learn from?"],
        solution=[
            f"The median is part of the fit. Each round learns it from its {tuning_count} × 4/5 = "
            f"{fitting_count} fitting records, and applies it to the "
            f"{tuning_count - fitting_count} held out. The final model learns it from all "
            f"{tuning_count}."
        ],
    )


@add_version(2, fixes_tolerance=True)
@exercise("median-inside-the-fold", "Fill a gap inside a fold", "calculate", level=2)
def generate_median_inside_the_fold(draw: Draw) -> Problem:
    fold_ids, held_out_fold = np.repeat([1, 2, 3], 3), draw.integer(1, 3)
    income = np.array(draw.sample(range(28, 120), 9), dtype=float)
    income[3 * (held_out_fold - 1) + draw.integer(0, 2)] = np.nan
    fitting_incomes = np.sort(income[fold_ids != held_out_fold])
    wrong_answers = [
        Wrong(leakage.LEARNED_FROM_ALL, np.nanmedian(income), ALL_ROWS_FEEDBACK),
        Wrong(
            leakage.LEARNED_FROM_HELD_OUT,
            np.nanmedian(income[fold_ids == held_out_fold]),
            HELD_OUT_ROWS_FEEDBACK,
        ),
        Wrong(
            leakage.MISMATCHED_STATISTIC,
            fitting_incomes.mean(),
            "Those are the right rows, but that is their mean.",
        ),
    ]
    income_cells = ["missing" if np.isnan(value) else value for value in income]
    return Problem(
        prompt=[
            "Missing incomes are filled with a median, in three-fold cross-validation.",
            format_table({"Fold": fold_ids, "Income ($000)": income_cells}),
            f"In the round that holds out fold {held_out_fold}, which value should fill the gap?",
        ],
        data={"folds": fold_ids, "income": income, "held_out": held_out_fold},
        answer=Number(np.median(fitting_incomes), 1, wrong_answers, tolerance=0.05),
        takeaway="A held-out row is treated as a new one would be: with what the fit has learned.",
        hints=[
            "Which rows is the model fitted to in this round?",
            "Sort those, and find the middle.",
        ],
        solution=[
            f"The fitting rows, in order, are {format_values(fitting_incomes)}. Their median is "
            f"({format_decimal(fitting_incomes[2])} + {format_decimal(fitting_incomes[3])}) / 2 = "
            f"**{np.median(fitting_incomes):.1f}**."
        ],
    )


@exercise("pool-levels-inside-the-fold", "Pool rare levels inside a fold", "calculate", level=3)
def generate_pool_levels_inside_the_fold(draw: Draw) -> Problem:
    vehicle_types = ["coupe", "van", "pickup", "convertible", "camper"]
    total_counts, held_out_counts, min_count = draw.integers(14, 34, 5), draw.integers(2, 8, 5), 20
    fitting_counts = total_counts - held_out_counts
    is_rare = fitting_counts < min_count
    draw.require(
        2 <= is_rare.sum() <= 4
        and min_count not in fitting_counts
        and min_count not in total_counts
    )
    wrong_answers = [
        Wrong(
            leakage.LEARNED_FROM_ALL,
            held_out_counts[total_counts < min_count].sum(),
            "You decided which types are rare from all the rows, the held-out ones included.",
        ),
        Wrong(
            leakage.LEARNED_FROM_HELD_OUT,
            held_out_counts.sum(),
            "You judged rarity by the held-out counts.",
        ),
        Wrong(
            leakage.ROLES_SWAPPED,
            fitting_counts[is_rare].sum(),
            "Those are fitting rows, not held-out ones.",
        ),
    ]
    pooled_names = ", ".join(np.array(vehicle_types)[is_rare])
    return Problem(
        prompt=[
            f"A vehicle type with fewer than {min_count} policies is pooled into “other”. Here "
            "are the five least common types in the tuning data, and how many of each are in fold "
            "1.",
            format_table(
                {"Type": vehicle_types, "In all folds": total_counts, "In fold 1": held_out_counts}
            ),
            "Fold 1 is held out, and the pooling is done without a leak. How many of fold 1's "
            "policies in this table are scored as “other”?",
        ],
        data={"totals": total_counts, "in_fold": held_out_counts, "least": min_count},
        answer=Number(held_out_counts[is_rare].sum(), None, wrong_answers),
        takeaway="Which levels are rare is learned from data, so it can differ from fold to fold.",
        hints=["Count each type's fitting rows.", "Those counts decide; fold 1 then follows them."],
        solution=[
            format_steps(
                f"Without fold 1 the counts are {format_values(fitting_counts)}, so these are "
                f"pooled: {pooled_names}.",
                f"In fold 1 that is {format_values(held_out_counts[is_rare], separator=' + ')} = "
                f"**{held_out_counts[is_rare].sum()}**.",
            )
        ],
    )


def standardize_values(reference: FloatArray, values: FloatArray, ddof: int = 0) -> FloatArray:
    return (values - reference.mean()) / reference.std(ddof=ddof)


@add_version(2)
@exercise("scale-held-out-function", "Standardize without a leak", "code", level=2)
def generate_scale_held_out_function(draw: Draw) -> Problem:
    cases = [(draw.numbers(20, 70, 1, n), draw.numbers(20, 70, 1, 3)) for n in (4, 5, 8)]
    draw.require(all(values.std() > 0 for case in cases for values in case))
    wrong_answers = [
        Wrong(
            leakage.LEARNED_FROM_ALL,
            lambda fitting, held_out: standardize_values(np.append(fitting, held_out), held_out),
            ALL_ROWS_FEEDBACK,
        ),
        Wrong(
            leakage.LEARNED_FROM_HELD_OUT,
            lambda fitting, held_out: standardize_values(held_out, held_out),
            HELD_OUT_ROWS_FEEDBACK,
        ),
        Wrong(
            leakage.MISMATCHED_STATISTIC,
            lambda fitting, held_out: standardize_values(fitting, held_out, 1),
            "This SD divides by n, not n − 1.",
        ),
        Wrong(
            penalties.NOT_CENTERED,
            lambda fitting, held_out: held_out / fitting.std(),
            "Subtract the mean before dividing.",
        ),
    ]
    if draw.version >= 2:
        wrong_answers += [
            Wrong(
                leakage.LEARNED_FROM_HELD_OUT,
                lambda fitting, held_out: (held_out - fitting.mean()) / held_out.std(),
                HELD_OUT_ROWS_FEEDBACK,
            ),
            Wrong(
                leakage.LEARNED_FROM_HELD_OUT,
                lambda fitting, held_out: (held_out - held_out.mean()) / fitting.std(),
                HELD_OUT_ROWS_FEEDBACK,
            ),
            Wrong(
                leakage.MISMATCHED_STATISTIC,
                lambda fitting, held_out: (held_out - fitting.mean()) / fitting.var(),
                "You divided by the variance, and not by the standard deviation.",
            ),
            Wrong(
                leakage.MISMATCHED_STATISTIC,
                lambda fitting, held_out: (held_out - np.median(fitting)) / fitting.std(),
                "Subtract the mean, and not the median.",
            ),
            Wrong(
                None,
                lambda fitting, held_out: held_out - fitting.mean() / fitting.std(),
                "Python divides before it subtracts, so the subtraction needs brackets.",
            ),
            Wrong(
                None,
                lambda fitting, held_out: standardize_values(fitting, fitting),
                "You standardized the fitting rows. Return the held-out ones.",
            ),
        ]
    return Problem(
        prompt=[
            "`fitting` and `held_out` are NumPy arrays of one predictor's values, in one round of "
            "cross-validation. Return `held_out` standardized, as it should be for scoring.",
            "Standardizing subtracts a mean and divides by a standard deviation. Use an array's "
            "own `.mean()` and `.std()`; the latter divides by n, as glmnet does.",
        ],
        data={"cases": cases},
        answer=Function(
            "standardize",
            lambda fitting, held_out: standardize_values(fitting, held_out),
            cases,
            wrong_answers,
        ),
        takeaway="The result needn't have mean 0 and SD 1: it is on the fitting rows' scale.",
        hints=[
            "Which rows may the mean and SD come from?",
            "Learn from one array; apply to the other.",
        ],
        solution=[
            format_code("""
                def standardize(fitting, held_out):
                    return (held_out - fitting.mean()) / fitting.std()
            """)
        ],
    )


@exercise("find-the-faulty-step", "Find the faulty step", "flaw", level=3)
def generate_find_the_faulty_step(draw: Draw) -> Problem:
    test_percent = draw.choice([20, 25, 30])
    fold_count = draw.choice([5, 10])
    screened_predictor_count = 5 * draw.integer(2, 6)
    screening_text = (
        f"keep the {screened_predictor_count} predictors most correlated with the response"
    )
    # For each step: its correct text, its text with a leak, and the explanation of the leak.
    planned_steps = [
        (
            f"Set {test_percent}% of the policyholders aside for testing, each with all their "
            "rows.",
            f"Set {test_percent}% of the rows aside for testing, drawn one by one at random.",
            "One person's rows land on both sides, so the test isn't on new people.",
        ),
        (
            f"Make {fold_count} folds of the rest, by person. In each round's fitting rows, "
            f"{screening_text}.",
            f"In all the other rows, {screening_text}. Then make {fold_count} folds of them, by "
            "person.",
            "The held-out responses helped to choose the predictors that are scored on them.",
        ),
        (
            "Fit a grid of α and λ, and choose the pair with the lowest cross-validated deviance.",
            "Fit a grid of α and λ, and choose the pair with the lowest test deviance.",
            "A test set that makes a choice can no longer assess it.",
        ),
        (
            "Refit that choice, screening included, to all but the test rows. Score it on them.",
            "Refit that choice, screening included, to all the rows. Score it on the test rows.",
            "The model is scored on rows that it was fitted to.",
        ),
    ]
    faulty_index = draw.integer(0, 4)  # 4 means that no step leaks.
    missed_flaw_mistakes = [
        deployment.GROUPS_IGNORED,
        leakage.SCREENED_FIRST,
        leakage.CHOSE_ON_TEST,
        leakage.TEST_ROWS_IN_FOLDS,
    ]
    sound_step_feedback = [
        "Step 1 keeps each person on one side of the split, as it should.",
        "Step 2 screens again in each round, from its fitting rows alone, as it should.",
        "Step 3 chooses by cross-validation, which is what the folds are for.",
        "Step 4 scores rows that the refit never saw, as it should.",
    ]
    step_texts = [
        leaky_text if index == faulty_index else correct_text
        for index, (correct_text, leaky_text, _) in enumerate(planned_steps)
    ]
    sound_indices = [index for index in range(4) if index != faulty_index]
    wrong_answers = [
        Wrong(leakage.SOUND_STEP_SUSPECTED, f"Step {index + 1}", sound_step_feedback[index])
        for index in sound_indices
    ]
    if faulty_index == 4:
        expected, explanation = "No step", "No step learns from rows that it is then scored on."
        solution = [explanation, *sound_step_feedback]
    else:
        expected, (corrected_step, _, explanation) = (
            f"Step {faulty_index + 1}",
            planned_steps[faulty_index],
        )
        solution = [explanation, f"It should read: “{corrected_step}”"]
        wrong_answers.append(
            Wrong(
                missed_flaw_mistakes[faulty_index],
                "No step",
                "One does. Ask which rows each step learns from.",
            )
        )
    return Problem(
        prompt=[
            "A health insurer has several years of rows for each policyholder, and 400 candidate "
            "predictors. It wants to predict costs for new customers, and plans this.",
            format_steps(*step_texts),
            "Which step, if any, causes a leak?",
        ],
        data={"steps": step_texts},
        answer=Choice(draw, expected, wrong_answers),
        takeaway=explanation,
        hints=[
            "For each step, list the rows that it learns from.",
            "Are any of them scored later?",
        ],
        solution=solution,
    )


@exercise("choose-a-cutoff", "Choose a cutoff", "calculate", level=3)
def generate_choose_a_cutoff(draw: Draw) -> Problem:
    cutoffs = np.array([0.1, 0.2, 0.3, 0.5])
    miss_cost, alarm_cost = 100 * draw.integer(5, 12), 50 * draw.integer(2, 4)
    false_negatives = np.cumsum(draw.integers(4, 16, 4))
    false_positives = np.cumsum(draw.integers(10, 90, 4))[::-1]
    costs = miss_cost * false_negatives + alarm_cost * false_positives
    best_index = costs.argmin()
    test_costs = 50 * np.round(costs * draw.numbers(0.8, 1.2, 0.01, 4) / 50)
    best_test_index = test_costs.argmin()
    draw.require(
        len(set(costs)) == len(set(test_costs)) == 4 and best_test_index != best_index != 3
    )
    wrong_answers = [
        Wrong(
            leakage.CHOSE_ON_TEST,
            (cutoffs[best_test_index], test_costs[best_test_index]),
            "You chose by the test column, so its cost is no longer an independent assessment.",
        ),
        Wrong(
            leakage.DEFAULT_CUTOFF,
            (cutoffs[3], test_costs[3]),
            "A cutoff of 0.5 suits errors that cost the same. Weigh each by its own cost.",
        ),
        Wrong(
            leakage.TUNING_SCORE_REPORTED,
            (cutoffs[best_index], costs[best_index]),
            "That cost made the choice, so it tends to flatter it. Report an independent one.",
        ),
    ]
    columns = {
        "Cutoff": cutoffs,
        "Missed (validation)": false_negatives,
        "False alarms (validation)": false_positives,
    }
    return Problem(
        prompt=[
            "Claims are investigated when their probability of fraud is above a cutoff. A missed "
            f"fraud costs ${miss_cost:,}, and a false alarm ${alarm_cost}. The validation and test "
            "sets are the same size. An assistant has already filled in the last column.",
            format_table(columns | {"Total cost on the test set ($)": test_costs}),
            "Which cutoff should be chosen to keep the total cost down, and which cost should be "
            "reported as its independent assessment?",
        ],
        data={
            "cutoffs": cutoffs,
            "missed": false_negatives,
            "alarms": false_positives,
            "test_costs": test_costs,
        }
        | {"miss_cost": miss_cost, "alarm_cost": alarm_cost},
        answer=Number(
            (cutoffs[best_index], test_costs[best_index]),
            None,
            wrong_answers,
            names=("cutoff", "cost"),
        ),
        takeaway="A cutoff is tuned like λ: validation chooses it, and the test set only assesses.",
        hints=[
            "Work out each cutoff's total cost on the validation set.",
            "Choose, and then look.",
        ],
        solution=[
            f"The validation costs are {format_values(costs)} dollars, least at "
            f"**{cutoffs[best_index]}**. That cutoff's test cost is "
            f"**${test_costs[best_index]:,.0f}**. The rest of the last column should never have "
            "been computed."
        ],
    )


@exercise("too-good-to-be-true-memo", "A score that is too good", "write", level=3)
def generate_leakage_memo(draw: Draw) -> Problem:
    initial_auc, leaky_auc = draw.number(0.66, 0.74, 0.01), draw.number(0.96, 0.99, 0.01)
    field = draw.choice(["exit survey sent", "refund issued", "final notice mailed"])
    return Problem(
        prompt=[
            "A model is to predict, 60 days before renewal, which policies will lapse. After a "
            f"field called “{field}” is added from today's customer database, its cross-validated "
            f"AUC rises from {initial_auc:.2f} to {leaky_auc:.2f}, and the test set agrees. Your "
            "manager wants to deploy it. Reply."
        ],
        data={"before": initial_auc, "after": leaky_auc, "field": field},
        answer=Written(
            [
                "Suspects that the field is recorded after the lapse, or after the day of "
                "prediction.",
                "Explains why cross-validation and the test set can't reveal this leak.",
                "Proposes to check when the field is filled in, and to rebuild from what is known "
                "then.",
            ]
        ),
        hints=["When is that field filled in?", "Do the test rows have the same problem?"],
        solution=[
            f"I wouldn't deploy it yet. “{field.capitalize()}” is probably recorded once a "
            "customer is leaving, so it reports the lapse and doesn't predict it; 60 days before "
            "renewal it would still be empty. Cross-validation and the test set can't catch this, "
            "because their rows come from the same extract. I will ask when the field is filled "
            "in, and rebuild the data as it stood 60 days before each renewal. Until then, expect "
            f"an AUC near {initial_auc:.2f}."
        ],
    )


@exercise("cutoff-for-two-contracts", "Two contracts, two cutoffs", "calculate", level=3)
def generate_cutoff_for_two_contracts(draw: Draw) -> Problem:
    fee, saving = 50 * draw.integer(3, 9), 100 * draw.integer(10, 24)
    cutoff_if_every_action_is_charged, cutoff_if_only_false_alarms_are_charged = (
        fee / saving,
        fee / (fee + saving),
    )
    wrong_answers = [
        Wrong(
            leakage.CUTOFF_COST_CASE,
            (cutoff_if_only_false_alarms_are_charged, cutoff_if_only_false_alarms_are_charged),
            "Under contract A the fee is paid even when there is a fault, so it isn't multiplied "
            "by 1 − p.",
        ),
        Wrong(
            leakage.CUTOFF_COST_CASE,
            (cutoff_if_every_action_is_charged, cutoff_if_every_action_is_charged),
            "Under contract B the fee is paid only when there is no fault, with probability 1 − p.",
        ),
        Wrong(
            leakage.CUTOFF_COST_CASE,
            (cutoff_if_only_false_alarms_are_charged, cutoff_if_every_action_is_charged),
            "You swapped the two. Paying for every visit calls for the higher cutoff.",
        ),
        Wrong(
            leakage.DEFAULT_CUTOFF, (0.5, 0.5), "Nothing makes 0.5 special. The costs set a cutoff."
        ),
    ]
    return Problem(
        prompt=[
            "A well-calibrated model gives each insured building's probability of a wiring fault. "
            f"An inspector's visit finds any fault, which saves the insurer ${saving:,}. Under "
            f"contract A, the insurer pays ${fee} for every visit. Under contract B, it pays "
            f"${fee} only for a visit that finds no fault.",
            "Under each contract, above what probability is a visit worth ordering?",
        ],
        data={"fee": fee, "saving": saving},
        answer=Number(
            (cutoff_if_every_action_is_charged, cutoff_if_only_false_alarms_are_charged),
            3,
            wrong_answers,
            names=("A", "B"),
        ),
        takeaway="Before you use a formula for a cutoff, ask in which cases the cost is paid.",
        hints=[
            "A visit's expected saving is p times the saving. What is its expected fee?",
            "Set the expected saving equal to the expected fee, and solve for p.",
        ],
        solution=[
            format_steps(
                f"Under A, a visit pays when {saving:,}p > {fee}, so p > {fee} / {saving:,} = "
                f"**{cutoff_if_every_action_is_charged:.3f}**.",
                f"Under B, it pays when {saving:,}p > {fee}(1 − p), so p > {fee} / "
                f"{fee + saving:,} = **{cutoff_if_only_false_alarms_are_charged:.3f}**.",
            )
        ],
    )
