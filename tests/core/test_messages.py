"""Text with parameter references."""

from helpers.core.messages import Message, Parameter


def format_upper_case(parameter):
    return parameter.name.upper()


def test_message_renders_python_spelling_by_default():
    message = Message(t"{Parameter('rule', 'one_se')} needs {Parameter('prefer')}.")
    assert str(message) == "rule='one_se' needs `prefer`."


def test_message_formats_other_values_as_literal_text():
    column, count = "`time`", 1200
    message = Message(t"{column!r} has {count:,} rows: give {Parameter('time')}.")
    assert message.render(format_upper_case) == "'`time`' has 1,200 rows: give TIME."


def test_message_keeps_parameters_when_nested_and_joined():
    template = t"give {Parameter('seed')}"
    joined_message = Message.join(
        ["First", "", t"then {template}", t"or {Message(template)}"], "; "
    )
    assert joined_message.render(format_upper_case) == "First; then give SEED; or give SEED"


def test_message_compares_by_content():
    assert {Message("a"), Message(t"a")} == {Message("a")}
    assert Message(t"{Parameter('a')}") != Message("`a`")
    assert not Message.join(["", Message()])
