"""Parsing of written answers."""

import helpers as h


def test_written_strips_placeholder_dots():
    question = h.exercise("rmse-for-a-manager")
    for text in ["\n...\nAnd so on...\n", "\nAnd so on...\n...\n"]:
        assert question.create_record(text).answer == "And so on..."


def test_written_placeholder_preserves_backslashes():
    question, formula = h.exercise("rmse-for-a-manager"), r"\alpha \times \nu \rho \underline"
    namespace = {}
    exec(question.problem.answer.placeholder_source.replace("...", formula), namespace)
    assert question.create_record(namespace["answer"]).answer == formula
