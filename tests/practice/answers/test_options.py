"""Parsing of option letters."""

import helpers as h


def test_choice_accepts_every_letter_format():
    question = h.exercise("name-the-penalty")
    letter = question.answer
    for answer in [
        letter.upper(),
        f" ({letter}) ",
        f"{letter}.",
        [letter],
        "elastic net, ridge, lasso",
    ]:
        assert question.check(answer).correct
    for answer in ["z", "a, b", 1]:
        assert question.check(answer).status == "unreadable"


def test_select_accepts_every_letter_format():
    question = h.exercise("audit-the-rows")
    first, second, third = question.answer
    for answer in [
        [third, first, second],
        {first, second, third},
        f"{first}{second}{third}".upper(),
    ]:
        assert question.check(answer).correct
    assert question.check(f"{first}, {second} and {third}").correct
    assert not question.check("abcde").correct
