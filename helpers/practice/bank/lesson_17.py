"""Exercises on confusion matrices, ROC curves, cutoffs and rebalancing."""

import numpy as np

from ...core.formatting import format_decimal
from ...stats import ConfusionMatrix, compute_confusion_matrix, compute_roc_curve
from ..answers import Choice, Number, Select, Written, Wrong
from ..catalog import Problem, exercise
from ..draws import Draw
from ..markdown import TableColumns, format_steps, format_table
from ..mistakes import classification

RATIO_NAMES = ("sensitivity", "specificity", "precision")
TRANSPOSED_FEEDBACK = (
    "You swapped the predictions and the outcomes. Sensitivity and specificity are shares of "
    "the actual classes, and precision is a share of the predicted events."
)


def create_confusion_matrix(tp: float, fp: float, fn: float, tn: float) -> ConfusionMatrix:
    """Return the confusion matrix that has these four counts."""
    return compute_confusion_matrix([1, 0, 1, 0], [1, 1, 0, 0], weights=[tp, fp, fn, tn])


def get_ratios(matrix: ConfusionMatrix) -> tuple[float, float, float]:
    return matrix.sensitivity, matrix.specificity, matrix.precision


def format_ratio_steps(matrix: ConfusionMatrix) -> str:
    """Return the working of sensitivity, specificity and precision."""
    return format_steps(*matrix.working.steps[:3])


@exercise("classify-read-the-matrix", "Read a confusion matrix", "read", level=1)
def generate_classify_read_the_matrix(draw: Draw) -> Problem:
    tp, fp = draw.integer(30, 120), draw.integer(20, 200)
    fn, tn = draw.integer(20, 110), draw.integer(400, 900)
    matrix = create_confusion_matrix(tp, fp, fn, tn)
    row_name, column_name = draw.shuffled(["Predicted", "Actual"])
    cells = {"lapse": {"lapse": tp, "renew": fn}, "renew": {"lapse": fp, "renew": tn}}
    labels = draw.shuffled(["lapse", "renew"])
    columns: dict[str, list[object]] = {"": [f"{row_name}: {label}" for label in labels]}
    for column in labels:
        columns[f"{column_name}: {column}"] = [
            cells[column][row] if column_name == "Actual" else cells[row][column] for row in labels
        ]
    wrong_answers = [
        Wrong(
            classification.MATRIX_TRANSPOSED,
            get_ratios(create_confusion_matrix(tp, fn, fp, tn)),
            TRANSPOSED_FEEDBACK,
        ),
        Wrong(
            classification.POSITIVE_CLASS_SWAPPED,
            get_ratios(create_confusion_matrix(tn, fn, fp, tp)),
            "Those are the ratios if a renewal is the event. The event here is a lapse.",
        ),
        Wrong(
            classification.FALSE_POSITIVE_RATE_FOR_SPECIFICITY,
            (matrix.sensitivity, 1 - matrix.specificity, matrix.precision),
            "Specificity is the share of the renewals that were classified correctly.",
        ),
        Wrong(
            classification.RATIO_OVER_ALL_CASES,
            (tp / matrix.total, tn / matrix.total, matrix.precision),
            "Divide by the actual lapses for sensitivity, and by the actual renewals for "
            "specificity.",
        ),
    ]
    return Problem(
        prompt=[
            "A model predicts which policies will lapse. The event is a lapse. Here is its "
            "confusion matrix on held-out policies.",
            format_table(columns),
            "Find its sensitivity, specificity and precision.",
        ],
        data={"tp": tp, "fp": fp, "fn": fn, "tn": tn},
        answer=Number(get_ratios(matrix), 3, wrong_answers, names=RATIO_NAMES),
        takeaway="Read the labels first, because the layout differs from one program to the next.",
        hints=[
            "Find the true positives first: predicted to lapse, and did.",
            "The three denominators are the actual lapses, the actual renewals and the predicted "
            "lapses.",
        ],
        solution=[f"TP = {tp}, FP = {fp}, FN = {fn} and TN = {tn}.", format_ratio_steps(matrix)],
    )


@exercise("classify-apply-a-cutoff", "Apply a cutoff", "calculate", level=1)
def generate_classify_apply_a_cutoff(draw: Draw) -> Problem:
    probability = np.array(draw.sample(range(2, 90, 4), 10)) / 100
    y = np.array(
        [int(draw.number(0, 1, 0.01) < 0.1 + row_probability) for row_probability in probability]
    )
    cutoff = draw.choice([0.2, 0.25, 0.35, 0.4])
    matrix = compute_confusion_matrix(y, probability, cutoff)
    default_cutoff_matrix = compute_confusion_matrix(y, probability)
    tp, fp, fn, tn = matrix.table.to_numpy().ravel()
    draw.require(min(tp, fp, tn, default_cutoff_matrix.true_positives) > 0)
    wrong_answers = [
        Wrong(
            classification.STATED_CUTOFF_IGNORED,
            get_ratios(default_cutoff_matrix),
            "Those are the ratios at a cutoff of 0.5. Use the one in the question.",
        ),
        Wrong(
            classification.MATRIX_TRANSPOSED,
            get_ratios(create_confusion_matrix(tp, fn, fp, tn)),
            TRANSPOSED_FEEDBACK,
        ),
    ]
    return Problem(
        prompt=[
            "Here are ten held-out claims. An outcome of 1 means that the claim was fraudulent.",
            format_table({"Probability of fraud": probability, "Outcome": y}, 2),
            f"Flag each claim whose probability is at least {cutoff}. Find the sensitivity, "
            "specificity and precision.",
        ],
        data={"y": y, "probability": probability, "cutoff": cutoff},
        answer=Number(get_ratios(matrix), 3, wrong_answers, names=RATIO_NAMES),
        takeaway="Every one of these ratios belongs to a cutoff, so quote the cutoff with it.",
        hints=[
            "Mark each claim as flagged or not, and then count the four kinds.",
            "Precision looks only at the flagged claims.",
        ],
        solution=[
            f"We flag {tp + fp:g} claims: TP = {tp:g} and FP = {fp:g}. Among the others, "
            f"FN = {fn:g} and TN = {tn:g}.",
            format_ratio_steps(matrix),
        ],
    )


@exercise("classify-move-the-cutoff", "Move the cutoff", "choose", level=1)
def generate_classify_move_the_cutoff(draw: Draw) -> Problem:
    old_cutoff, new_cutoff = draw.shuffled(
        [draw.number(0.1, 0.25, 0.05), draw.number(0.4, 0.6, 0.05)]
    )
    rising_ratio_name, falling_ratio_name = (
        ("Sensitivity", "Specificity")
        if new_cutoff < old_cutoff
        else ("Specificity", "Sensitivity")
    )
    more_or_fewer = "more" if new_cutoff < old_cutoff else "fewer"
    mistake = classification.CUTOFF_EFFECT_MISJUDGED
    direction_feedback = "Does the new cutoff flag more customers or fewer? Follow each class."
    omission_mistakes = [
        Wrong(mistake, f"{rising_ratio_name} rises or stays the same.", direction_feedback),
        Wrong(mistake, f"{falling_ratio_name} falls or stays the same.", direction_feedback),
        Wrong(
            mistake, "The AUC stays the same.", "The AUC depends on the ranking, not on a cutoff."
        ),
    ]
    selection_mistakes = [
        Wrong(mistake, f"{rising_ratio_name} falls or stays the same.", direction_feedback),
        Wrong(mistake, f"{falling_ratio_name} rises or stays the same.", direction_feedback),
        Wrong(
            mistake,
            f"Accuracy {draw.choice(['rises', 'falls'])} or stays the same.",
            "Accuracy can move either way. It depends on who lies between the two cutoffs.",
        ),
        Wrong(
            mistake,
            f"Precision {'falls' if new_cutoff < old_cutoff else 'rises'} or stays the same.",
            "That is usual for precision, but it isn't guaranteed.",
        ),
    ]
    return Problem(
        prompt=[
            "A model flags a customer when the probability of a lapse is at least the cutoff. "
            f"The cutoff is changed from {old_cutoff} to {new_cutoff}, with the same model and the "
            "same customers. Which of these are **guaranteed**, whatever the data?"
        ],
        data={"old": old_cutoff, "new": new_cutoff},
        answer=Select(
            draw,
            draw.sample(omission_mistakes, draw.integer(2, 3)),
            draw.sample(selection_mistakes, 3),
        ),
        takeaway="A cutoff trades sensitivity against specificity, along one fixed ROC curve.",
        hints=[
            "Only the customers between the two cutoffs change class.",
            "They could be all lapses, all renewals, or a mixture.",
        ],
        solution=[
            f"The new cutoff flags the same customers or {more_or_fewer}, among both the lapses "
            f"and the renewals. So {rising_ratio_name.lower()} can't fall, and "
            f"{falling_ratio_name.lower()} can't rise. The ranking is unchanged, and so is the "
            "AUC. Accuracy and precision can each move either way, depending on the outcomes of "
            "the customers between the cutoffs."
        ],
    )


@exercise("classify-roc-point", "From a ROC point to counts", "read", level=2)
def generate_classify_roc_point(draw: Draw) -> Problem:
    event_count, non_event_count = 20 * draw.integer(3, 12), 100 * draw.integer(8, 20)
    x, y = draw.number(0.1, 0.35, 0.05), draw.number(0.6, 0.9, 0.05)
    false_positives, false_negatives = round(x * non_event_count), round((1 - y) * event_count)
    wrong_answers = [
        Wrong(
            classification.FALSE_POSITIVE_RATE_FOR_SPECIFICITY,
            (non_event_count - false_positives, false_negatives),
            "The horizontal axis is already one minus specificity.",
        ),
        Wrong(
            classification.ROC_POINT_MISREAD,
            (false_positives, event_count - false_negatives),
            "The height is the share of the frauds that are caught, not missed.",
        ),
        Wrong(
            classification.RATIO_OVER_ALL_CASES,
            np.array([x, 1 - y]) * (event_count + non_event_count),
            "Each axis is a share of one class, not of all the claims.",
        ),
    ]
    return Problem(
        prompt=[
            f"A validation set has {event_count} fraudulent claims, which are the events, and "
            f"{non_event_count:,} honest ones. On the model's ROC curve, which runs from (0, 0) to "
            f"(1, 1), the chosen cutoff is at the point ({x}, {y}).",
            "How many false positives and how many false negatives does it give?",
        ],
        data={"events": event_count, "non_events": non_event_count, "x": x, "y": y},
        answer=Number(
            (false_positives, false_negatives),
            None,
            wrong_answers,
            names=("false positives", "false negatives"),
        ),
        takeaway="A small false positive rate can be a large count when non-events are common.",
        hints=[
            "The point is (1 − specificity, sensitivity).",
            "False positives are honest claims, and false negatives are frauds.",
        ],
        solution=[
            format_steps(
                f"False positives: {x} × {non_event_count:,} = **{false_positives}**.",
                f"False negatives: (1 − {y}) × {event_count} = **{false_negatives}**.",
            )
        ],
    )


@exercise("classify-trace-the-curve", "Trace a ROC curve", "calculate", level=2)
def generate_classify_trace_the_curve(draw: Draw) -> Problem:
    probability = np.sort(draw.sample(range(5, 96, 5), 9))[::-1] / 100
    y = np.array(draw.shuffled([1] * 4 + [0] * 5))
    curve = compute_roc_curve(y, probability)
    draw.require(0.6 <= curve.auc < 1)
    true_positive_count = draw.integer(2, 4)
    index = int(np.argmax(curve.sensitivity >= true_positive_count / 4))
    cutoff, specificity = curve.cutoffs[index], curve.specificity[index]
    wrong_answers = [
        Wrong(
            classification.FALSE_POSITIVE_RATE_FOR_SPECIFICITY,
            (cutoff, 1 - specificity),
            "That is the point's horizontal position. Specificity is one minus it.",
        ),
        Wrong(
            classification.RATIO_OVER_ALL_CASES,
            (cutoff, specificity * 5 / 9),
            "Specificity is a share of the non-events, not of all nine cases.",
        ),
    ]
    return Problem(
        prompt=[
            "An event is predicted when the probability is at least the cutoff.",
            format_table({"Probability": probability, "Outcome": y}, 2),
            "What is the highest cutoff at which the sensitivity reaches "
            f"{true_positive_count / 4:.0%}, and what is the specificity there?",
        ],
        data={"y": y, "probability": probability, "target": true_positive_count / 4},
        answer=Number(
            (cutoff, specificity),
            2,
            wrong_answers,
            exact=["cutoff"],
            names=("cutoff", "specificity"),
        ),
        takeaway="The ROC curve shows what each level of sensitivity costs in specificity.",
        hints=[
            "Go down the table until you have passed enough events.",
            "The non-events below that row are the true negatives.",
        ],
        solution=[
            format_steps(
                f"We need {true_positive_count} of the 4 events. Going down, the last of those has "
                f"a probability of **{cutoff:.2f}**.",
                f"Non-events below it: {5 * specificity:.0f} of 5, so the specificity is "
                f"**{specificity:.2f}**.",
            )
        ],
    )


@exercise("classify-rare-events", "Precision when events are rare", "calculate", level=2)
def generate_classify_rare_events(draw: Draw) -> Problem:
    event_rate = draw.number(0.01, 0.08, 0.01)
    sensitivity, specificity = draw.number(0.6, 0.9, 0.05), draw.number(0.8, 0.97, 0.01)
    event_count = 10_000 * event_rate
    tp, tn = sensitivity * event_count, specificity * (10_000 - event_count)
    matrix = create_confusion_matrix(tp, 10_000 - event_count - tn, event_count - tp, tn)
    balanced_matrix = create_confusion_matrix(
        sensitivity, 1 - specificity, 1 - sensitivity, specificity
    )
    wrong_answers = [
        Wrong(
            classification.PRECISION_WITHOUT_EVENT_RATE,
            (balanced_matrix.precision, balanced_matrix.accuracy),
            "Those would be right if half of the claims were fraudulent.",
        ),
        Wrong(
            classification.MATRIX_TRANSPOSED,
            (sensitivity, matrix.accuracy),
            "That is the share of the frauds that are flagged. Precision is the share of the "
            "flagged claims that are frauds.",
        ),
    ]
    return Problem(
        prompt=[
            f"A fraud model has a sensitivity of {sensitivity:.0%} and a specificity of "
            f"{specificity:.0%}. It is used where {event_rate:.0%} of claims are fraudulent. Find "
            "its precision and its accuracy there, as proportions."
        ],
        data={"rate": event_rate, "sensitivity": sensitivity, "specificity": specificity},
        answer=Number(
            (matrix.precision, matrix.accuracy), 3, wrong_answers, names=("precision", "accuracy")
        ),
        takeaway="Precision depends on how common the event is, and not only on the model.",
        hints=["Imagine 10,000 claims, and fill in the matrix.", "Count the frauds first."],
        solution=[
            f"Of 10,000 claims, {event_count:.0f} are fraudulent. So TP = {format_decimal(tp)}, "
            f"TN = {format_decimal(tn)} and FP = {format_decimal(matrix.false_positives)}.",
            format_steps(*matrix.working.steps[2:]),
            f"Flagging nothing would have an accuracy of {1 - event_rate:.2f}.",
        ],
    )


def draw_cost_scenario(draw: Draw) -> tuple[int, int, bool, str]:
    """Draw an audit's cost and recovery, whether every audit is charged, and their description."""
    cost, benefit = 10 * draw.integer(8, 30), 50 * draw.integer(10, 24)
    is_every_audit_charged = draw.choice([True, False])
    if is_every_audit_charged:
        contract_text = "The insurer pays that fee whatever the audit finds."
    else:
        contract_text = (
            "If the policy is misreported, the broker pays that fee instead of the insurer."
        )
    description = (
        f"An insurer can audit a policy. If the policy is misreported, the audit recovers "
        f"{benefit:,} dollars of premium, and otherwise nothing. The auditor's fee is {cost} "
        f"dollars. {contract_text}"
    )
    return cost, benefit, is_every_audit_charged, description


def create_other_cost_case_answer(is_every_audit_charged: bool, value: float) -> Wrong:
    """Return the wrong answer of a learner who applied the other charging rule."""
    if is_every_audit_charged:
        feedback = (
            "You charged only for the false positives. Here the insurer pays for every audit."
        )
        return Wrong(classification.FREE_CUTOFF_WHEN_CHARGED, value, feedback)
    feedback = "You charged for every audit. Here the insurer pays only when it finds nothing."
    return Wrong(classification.CHARGED_CUTOFF_WHEN_FREE, value, feedback)


@exercise("classify-break-even", "A cutoff from costs", "calculate", level=2)
def generate_classify_break_even(draw: Draw) -> Problem:
    cost, benefit, is_every_audit_charged, description = draw_cost_scenario(draw)
    if is_every_audit_charged:
        cutoff, other_cutoff = cost / benefit, cost / (cost + benefit)
        expected_fee_text, formula = f"{cost}", f"{cost} / {benefit:,}"
    else:
        cutoff, other_cutoff = cost / (cost + benefit), cost / benefit
        expected_fee_text, formula = f"(1 − p) × {cost}", f"{cost} / ({cost} + {benefit:,})"
    wrong_answers = [
        create_other_cost_case_answer(is_every_audit_charged, other_cutoff),
        Wrong(
            classification.CUTOFF_COMPLEMENT,
            1 - cutoff,
            "That is the break-even probability that the policy is reported correctly.",
        ),
    ]
    return Problem(
        prompt=[
            description,
            "A calibrated model gives the probability that a policy is misreported. Above what "
            "probability does an audit raise the insurer's expected profit?",
        ],
        data={"cost": cost, "benefit": benefit, "every_audit_charged": is_every_audit_charged},
        answer=Number(cutoff, 3, wrong_answers),
        takeaway="The cutoff depends on when you pay, so settle that before using a formula.",
        hints=[
            "Does the insurer pay the fee always, or only with probability 1 − p?",
            "Set the expected recovery equal to the expected fee.",
        ],
        solution=[
            format_steps(
                f"The expected recovery is p × {benefit:,}, and the insurer's expected fee is "
                f"{expected_fee_text}.",
                f"They are equal at p = {formula} = **{cutoff:.3f}**.",
            )
        ],
    )


@exercise("classify-best-profit", "The most profitable cutoff", "calculate", level=3)
def generate_classify_best_profit(draw: Draw) -> Problem:
    cost, benefit, is_every_audit_charged, description = draw_cost_scenario(draw)
    cutoffs = [0.5, 0.3, 0.1]
    tp = np.cumsum([draw.integer(15, 30), draw.integer(15, 30), draw.integer(20, 40)])
    fp = np.cumsum([draw.integer(5, 14), draw.integer(30, 45), draw.integer(110, 170)])
    profits_if_only_false_positives_charged = benefit * tp - cost * fp
    profits_if_every_audit_charged = profits_if_only_false_positives_charged - cost * tp
    profits = (
        profits_if_every_audit_charged
        if is_every_audit_charged
        else profits_if_only_false_positives_charged
    )
    other_profits = (
        profits_if_only_false_positives_charged
        if is_every_audit_charged
        else profits_if_every_audit_charged
    )
    best_index = int(profits.argmax())
    draw.require(np.count_nonzero(profits == profits[best_index]) == 1)
    wrong_answers = [
        create_other_cost_case_answer(is_every_audit_charged, other_profits.max()),
        Wrong(
            classification.FALSE_POSITIVES_UNCHARGED,
            tp[-1] * (benefit - cost if is_every_audit_charged else benefit),
            "An audit that finds nothing still costs the insurer its fee.",
        ),
    ]
    columns: TableColumns = {"Cutoff": cutoffs, "True positives": tp, "False positives": fp}
    fees_text = f"(TP + FP) × {cost}" if is_every_audit_charged else f"FP × {cost}"
    return Problem(
        prompt=[
            description,
            "The event is a misreported policy, and every flagged policy is audited. Here are the "
            "validation results at three cutoffs.",
            format_table(columns),
            "What is the insurer's profit in dollars, compared with auditing nothing, at the best "
            "of the three?",
        ],
        data={
            "cost": cost,
            "benefit": benefit,
            "every_audit_charged": is_every_audit_charged,
            "tp": tp,
            "fp": fp,
        },
        answer=Number(profits[best_index], None, wrong_answers),
        takeaway="Counting the money at each cutoff works even if the model isn't calibrated.",
        hints=[
            "Only true positives recover anything.",
            "Decide which audits the insurer pays for, and work out all three profits.",
        ],
        solution=[
            f"The profit is TP × {benefit:,} − {fees_text}.",
            format_table({"Cutoff": cutoffs, "Profit": profits}),
            f"The best is **{profits[best_index]:,}**, at a cutoff of {cutoffs[best_index]}.",
        ],
    )


@exercise("classify-undo-rebalancing", "Undo the rebalancing", "calculate", level=3)
def generate_classify_undo_rebalancing(draw: Draw) -> Problem:
    rebalancing_factor, probability = draw.integer(3, 12), draw.number(0.35, 0.85, 0.01)
    method = draw.choice(
        [
            f"Each lapsed policy appears {rebalancing_factor} times in all in its training data, "
            "and each renewed policy once.",
            f"Its training data keep every lapsed policy, and a random one in {rebalancing_factor} "
            "of the renewed ones.",
        ]
    )
    odds = probability / (1 - probability)
    corrected_probability = odds / (odds + rebalancing_factor)
    wrong_answers = [
        Wrong(
            classification.REBALANCED_PROBABILITY_DIVIDED,
            probability / rebalancing_factor,
            "Rebalancing multiplies the odds, not the probability.",
        ),
        Wrong(
            classification.REBALANCING_CORRECTION_REVERSED,
            odds * rebalancing_factor / (1 + odds * rebalancing_factor),
            "Rebalancing made lapses look more common, so the real probability is lower.",
        ),
        Wrong(
            classification.REBALANCING_UNCORRECTED,
            probability,
            "That is the probability among the rebalanced rows, where lapses are more common.",
        ),
    ]
    return Problem(
        prompt=[
            f"A logistic regression predicts lapses. {method} For one policy it predicts "
            f"{probability}. Estimate that policy's probability of lapsing in the real portfolio."
        ],
        data={"factor": rebalancing_factor, "probability": probability},
        answer=Number(corrected_probability, 3, wrong_answers),
        takeaway="Correct the odds before you price with a probability or apply a cost cutoff.",
        hints=[
            "By what factor did rebalancing multiply the odds of a lapse?",
            "Turn the probability into odds, correct them, and turn them back.",
        ],
        solution=[
            format_steps(
                f"The odds are {probability} / {format_decimal(1 - probability)} = {odds:.4f}.",
                f"The real odds are {odds:.4f} / {rebalancing_factor} = "
                f"{odds / rebalancing_factor:.4f}.",
                f"The probability is {odds / rebalancing_factor:.4f} / "
                f"{1 + odds / rebalancing_factor:.4f} = **{corrected_probability:.3f}**.",
            )
        ],
    )


@exercise("classify-where-to-rebalance", "Where does oversampling go?", "choose", level=2)
def generate_classify_where_to_rebalance(draw: Draw) -> Problem:
    event_percent = draw.integer(2, 8)
    wrong_answers = [
        Wrong(
            classification.REBALANCED_BEFORE_SPLITTING,
            "Oversample the training set, deal it into folds, and score each held-out fold.",
            "Copies of one fraud would be both fitted and held out.",
        ),
        Wrong(
            classification.REBALANCED_BEFORE_SPLITTING,
            "Oversample the training set, deal it into stratified folds, and score each one.",
            "Stratifying balances the folds, but doesn't keep a row's copies together.",
        ),
        Wrong(
            classification.HELD_OUT_ROWS_REBALANCED,
            "Deal the folds, oversample each of them separately, and score each held-out fold.",
            "Nothing leaks, but precision would be measured where fraud is far too common.",
        ),
    ]
    expected = "Deal the folds, oversample just the rows being fitted, and score the rest."
    return Problem(
        prompt=[
            f"Only {event_percent}% of claims are fraudulent, and you have decided to oversample "
            "them. Which cross-validation gives an honest estimate of the model's precision in use?"
        ],
        data={"percent": event_percent},
        answer=Choice(draw, expected, wrong_answers),
        takeaway="Rebalancing is part of fitting. Held-out rows stay as they are.",
        hints=[
            "Can a held-out row have a copy among the fitting rows?",
            "Precision depends on how common fraud is among the rows that are scored.",
        ],
        solution=[
            "Split first, so that no held-out claim has a copy among the fitting rows. Then "
            f"oversample only the fitting rows, so that about {event_percent}% of the held-out "
            "claims are fraudulent, as they will be in use."
        ],
    )


@exercise("classify-explain-to-a-manager", "Explain it to the manager", "write", level=2)
def generate_classify_explain_to_a_manager(draw: Draw) -> Problem:
    tp, fp, fn = draw.integer(60, 80), draw.integer(150, 260), draw.integer(20, 35)
    matrix = create_confusion_matrix(tp, fp, fn, 2000 - tp - fp - fn)
    sensitivity, precision = f"{matrix.sensitivity:.0%}", f"{matrix.precision:.0%}"
    return Problem(
        prompt=[
            f"Of 2,000 held-out claims, {tp + fn} were fraudulent. A model flagged {tp + fp} "
            f"claims for investigation, of which {tp} were fraudulent.",
            "Explain the model's sensitivity and precision to the claims manager, with their "
            "values and without jargon. Then explain what lowering the cutoff would do, and "
            "when that would be worthwhile.",
        ],
        data={"tp": tp, "fp": fp, "fn": fn},
        answer=Written(
            [
                f"Says in plain words that the model catches about {sensitivity} of the frauds.",
                f"Says in plain words that about {precision} of the flagged claims are frauds.",
                "Says that a lower cutoff catches more frauds, and also flags more honest claims.",
                "Ties the choice to the cost of an investigation and that of a missed fraud.",
            ]
        ),
        hints=[
            "One ratio starts from the frauds, and the other from the flagged claims.",
            "The manager cares about workload and money.",
        ],
        solution=[
            f"The model catches about {sensitivity} of the fraudulent claims: {tp} of {tp + fn}. "
            f"Of the claims that it sends to your team, about {precision} turn out to be "
            f"fraudulent, compared with {(tp + fn) / 2000:.0%} of all claims. If we lower the bar "
            "for flagging a claim, we will catch more of the frauds, but you will also investigate "
            "more honest claims, and probably a smaller share of investigations will succeed. "
            "That is worthwhile as long as the extra frauds stopped save more than the extra "
            "investigations cost."
        ],
    )


@exercise("classify-recommend-a-model", "Two models and a small team", "write", level=3)
def generate_classify_recommend_a_model(draw: Draw) -> Problem:
    steep_roc_model_name, other_name = draw.shuffled(["A", "B"])
    auc = draw.number(0.74, 0.79, 0.01)
    steep_roc_event_count, other_event_count = draw.integer(58, 70), draw.integer(34, 44)
    rows = sorted(
        [
            (steep_roc_model_name, auc, steep_roc_event_count),
            (other_name, auc + 0.02, other_event_count),
        ]
    )
    headings = ["Model", "AUC", "Lapses among its top 100"]
    return Problem(
        prompt=[
            "A retention team can call only 100 of every 5,000 customers. Two models are scored "
            "on the same 5,000 validation customers, of whom 400 lapsed.",
            format_table(dict(zip(headings, zip(*rows, strict=True), strict=True)), 2),
            "Recommend a model and a way to set its cutoff, and justify both. Explain how the "
            "two columns can disagree, and say how you would check your choice.",
        ],
        data={"better": steep_roc_model_name, "counts": [steep_roc_event_count, other_event_count]},
        answer=Written(
            [
                f"Recommends model {steep_roc_model_name}, which finds {steep_roc_event_count} "
                f"lapses in 100 calls, against {other_event_count}.",
                "Sets the cutoff from the team's capacity, to flag the top 2% of customers.",
                "Explains that the AUC covers all cutoffs, and that ROC curves can cross.",
                "Proposes confirming the chosen model and cutoff on the test set or on new data.",
            ]
        ),
        hints=[
            "Which part of the ROC curve will this team ever use?",
            "The cutoff here comes from a limit, not from a formula.",
        ],
        solution=[
            f"I recommend model {steep_roc_model_name}. The team can call only the top 2% of "
            f"customers, and there it finds {steep_roc_event_count} lapses in 100 calls, against "
            f"{other_event_count}. I would set the cutoff at the probability that flags 2% of the "
            "validation customers, provided that a call pays for itself at that probability. "
            f"Model {other_name} has the higher AUC, but the AUC summarizes every cutoff, "
            "including low ones that this team can't use. The two ROC curves cross, and model "
            f"{steep_roc_model_name}'s is higher at the bottom left, where few customers are "
            "flagged. Since the validation data made this choice, I would confirm the result on "
            "the test set."
        ],
    )


@exercise("classify-critique-oversampling", "Critique your assistant's work", "write", level=3)
def generate_classify_critique_oversampling(draw: Draw) -> Problem:
    event_percent, precision_percent = draw.integer(2, 5), draw.integer(82, 93)
    return Problem(
        prompt=[
            f"Your assistant writes: “Only {event_percent}% of our policies have a claim, so I "
            "copied those policies until the classes were equal. I then dealt the rows into ten "
            "folds and tuned a lasso. The weakest penalty won, with a cross-validated precision "
            f"of {precision_percent}%. We can use the model's probabilities directly in pricing.”",
            "Critique this work, and say what should be done instead.",
        ],
        data={"percent": event_percent, "precision": precision_percent},
        answer=Written(
            [
                "Says that copies of a policy are both fitted and held out, which inflates the "
                "score and favors a weak penalty.",
                "Says that precision on balanced rows overstates precision at a rate of "
                f"{event_percent}%.",
                "Says that the probabilities are too high for pricing unless they are corrected.",
                "Proposes splitting first and oversampling only the fitting rows, or not "
                "oversampling.",
            ]
        ),
        hints=[
            "Follow one policy's copies into the folds.",
            "What did the copying do to the odds of a claim?",
        ],
        solution=[
            "Because the copying came before the folds, the same policies are both fitted and "
            "held out. That inflates the score and rewards memorizing, which may be why the "
            "weakest penalty won. The held-out rows were also half claims, so the precision would "
            f"be much lower in a portfolio where {event_percent}% have one. And the model's odds "
            f"are about {(100 - event_percent) / event_percent:.0f} times too high, so its "
            "probabilities would make prices far too high. For pricing I would not oversample, "
            "and would tune λ by log loss. If we do oversample, we should deal the folds first, "
            "copy only the fitting rows, and correct the predicted odds."
        ],
    )
