"""R output that the exercises compute themselves, compared with the output of Rscript."""

import re

import helpers as h
from helpers.practice.bank.r_output import compute_separated_summary, format_rounded_summary
from tests.lessons.r_session import run_r_scripts


def build_summary_script(levels, row_counts, event_counts):
    counts = zip(row_counts, event_counts, strict=True)
    run_lengths = ", ".join(f"{events}, {rows - events}" for rows, events in counts)
    return f"""
    channel <- rep(c({", ".join(map(repr, levels))}), c({", ".join(map(str, row_counts))}))
    channel <- factor(channel, unique(channel))
    lapse <- rep(rep(1:0, {len(levels)}), c({run_lengths}))
    round(coef(summary(glm(lapse ~ channel, family = binomial))), 3)
    """


def extract_output(question):
    return re.search(r"(?s)```text\n(?:> .*?\n)?(.*?)\n```", question.prompt)[1]


def test_exam_2_separated_summary_matches_r(tmp_path):
    questions = [h.exercise("exam-2-failed-baseline", learner) for learner in range(40)]
    scripts = [
        build_summary_script(
            ["agent", "bank", "broker", "staff"],
            [*question.data.other_policies, question.data.policies],
            [*question.data.lapses, 0],
        )
        for question in questions
    ]
    assert list(map(extract_output, questions)) == run_r_scripts(scripts, tmp_path)


def test_format_rounded_summary_matches_r_for_level_with_only_events(tmp_path):
    row_counts = [70, 85, 9]
    script = build_summary_script(["Agent", "Online", "Mail"], row_counts, [70 - 26, 85 - 19, 9])
    summary = compute_separated_summary(row_counts, [26, 19], -1)
    actual = format_rounded_summary(["channelOnline", "channelMail"], summary)
    assert [actual] == run_r_scripts([script], tmp_path)


def test_exam_1_call_and_column_names_match_r(tmp_path):
    scripts = [
        """
        X <- given$x; claims <- given$claims; exposure <- given$exposure
        foldid <- rep(1:5, length.out = nrow(X))
        suppressMessages(library(glmnet))
        cv.glmnet(X, claims, offset = log(exposure), foldid = foldid, family = "poisson")
        """,
        """
        d <- expand.grid(
          driver = c("adult", "young", "senior"), vehicle = c("sedan", "suv", "sports", "van"))
        cat(colnames(model.matrix(~ driver * vehicle, d)))
        """,
    ]
    printout, column_names = run_r_scripts(scripts, tmp_path)
    assert printout.splitlines()[0] in h.exercise("exam-1-tuning-output").prompt.splitlines()
    coefficient_table = extract_output(h.exercise("exam-1-interaction"))
    displayed_names = re.findall(r"(?m)^(?:driver|vehicle(?!_))\S+", coefficient_table)
    assert len(displayed_names) == 6 and set(displayed_names) <= set(column_names.split())
