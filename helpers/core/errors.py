"""The exception for invalid input."""

from collections.abc import Hashable
from typing import Self

from .messages import Message, MessageLike, ParameterFormatter


class InputError(ValueError):
    """Invalid input. The message names the cause and the remedy.

    Parameters
    ----------
    message : str, Template or Message
        What is wrong.
    parameter : str, optional
        The name of the parameter or column at fault.
    value : object, optional
        The invalid value.
    row : hashable, optional
        The index label of the first invalid row, or its position from 0 if there is no index.
    hint : str, Template or Message, optional
        How to correct the input. It is printed after `message`.
    """

    def __init__(
        self,
        message: MessageLike,
        *,
        parameter: str | None = None,
        value: object = None,
        row: Hashable | None = None,
        hint: MessageLike = "",
    ) -> None:
        self._message, self._hint = Message(message), Message(hint)
        self.parameter, self.value, self.row = parameter, value, row
        super().__init__(self.render())

    @property
    def hint(self) -> str:
        """How to correct the input, or an empty string."""
        return str(self._hint)

    def render(self, format_parameter: ParameterFormatter = str) -> str:
        """Return the message and the hint as one string.

        Parameters
        ----------
        format_parameter : callable
            Spells each parameter that the text names, for example as a command-line flag.

        Returns
        -------
        str
            The text to show.
        """
        return Message.join([self._message, self._hint]).render(format_parameter)

    def with_context(self, prefix: MessageLike = "", *, hint: MessageLike = "") -> Self:
        """Return a copy with the same fields and more text.

        Parameters
        ----------
        prefix : str, Template or Message, optional
            Printed before the message, such as "In fold 2:".
        hint : str, Template or Message, optional
            Printed after the existing hint.

        Returns
        -------
        InputError
            An error of the same class.
        """
        return type(self)(
            Message.join([prefix, self._message]),
            parameter=self.parameter,
            value=self.value,
            row=self.row,
            hint=Message.join([self._hint, hint]),
        )
