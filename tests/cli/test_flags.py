"""Parameters are rendered as flags, and other text is not altered."""

import pytest
from typer.main import get_group

from helpers.cli import app
from helpers.cli.flags import create_flag_formatter
from helpers.core.messages import Message, Parameter

format_flag = create_flag_formatter(get_group(app).commands.values())


@pytest.mark.parametrize(
    ("parameter", "expected"),
    [
        (Parameter("test_share"), "--test-share"),
        (Parameter("factors"), "--factor"),
        (Parameter("text"), "--factor"),
        (Parameter("output_directory"), "--out"),
        (Parameter("day_first"), "--day-first or --month-first"),
        (Parameter("day_first", False), "--month-first"),
        (Parameter("rule", "one_se"), "--rule one_se"),
        (Parameter("rate", True), "--rate"),
        (Parameter("groups", False), "--no-groups"),
        (Parameter("groups", "policy no"), '--groups "policy no"'),
        (Parameter("exclude", ["a", "b"]), "--exclude a,b"),
        (
            Parameter("missing_codes", {"age": [-999.0, 99]}),
            "--missing-code age=-999 --missing-code age=99",
        ),
        (Parameter("missing_codes", {"age": []}), "--missing-code age="),
        (Parameter("frame"), "`frame`"),
    ],
)
def test_flag_formatter_spells_parameter(parameter, expected):
    assert format_flag(parameter) == expected


def test_flag_formatter_leaves_user_text_unchanged():
    formula = "foo(`time`)"
    assert Message(t"{formula}: {Parameter('time')}").render(format_flag) == "foo(`time`): --time"
