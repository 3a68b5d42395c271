"""Text that names parameters, rendered last so that each interface can spell them its own way."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from string.templatelib import Template, convert


@dataclass(frozen=True)
class Parameter:
    """A reference to a function's parameter, optionally with a value for it.

    Python shows it as `` `time` `` or ``rule='one_se'``, and the command line as ``--time`` or
    ``--rule one_se``.
    """

    name: str
    value: object = None

    def __str__(self) -> str:
        return f"`{self.name}`" if self.value is None else f"{self.name}={self.value!r}"


type ParameterFormatter = Callable[[Parameter], str]
type MessageLike = str | Template | Message


class Message:
    """A sequence of literal text and `Parameter` references.

    Build one from a template string: ``Message(t"Give {column!r} as {Parameter('groups')}.")``.
    Every other interpolated value becomes literal text, which no renderer alters.
    """

    def __init__(self, text: MessageLike = "") -> None:
        self.parts: tuple[str | Parameter, ...] = tuple(filter(None, _split_parts(text)))

    @classmethod
    def join(cls, texts: Iterable[MessageLike], separator: str = " ") -> Message:
        """Concatenate the non-empty `texts` with `separator` between them."""
        joined_message = cls()
        for message in filter(None, map(cls, texts)):
            joined_message.parts += (separator, *message.parts) if joined_message else message.parts
        return joined_message

    def render(self, format_parameter: ParameterFormatter = str) -> str:
        """Return the text, with each parameter spelled by `format_parameter`."""
        return "".join(
            part if isinstance(part, str) else format_parameter(part) for part in self.parts
        )

    def __str__(self) -> str:
        return self.render()

    def __repr__(self) -> str:
        return f"Message({self.render()!r})"

    def __bool__(self) -> bool:
        return bool(self.parts)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and self.parts == other.parts

    def __hash__(self) -> int:
        return hash(self.parts)


def _split_parts(text: MessageLike) -> Iterable[str | Parameter]:
    if isinstance(text, Message):
        yield from text.parts
        return
    for item in [text] if isinstance(text, str) else text:
        if isinstance(item, str):
            yield item
        elif isinstance(item.value, Parameter):
            yield item.value
        elif isinstance(item.value, Message | Template):
            yield from _split_parts(item.value)
        else:
            yield format(convert(item.value, item.conversion), item.format_spec)
