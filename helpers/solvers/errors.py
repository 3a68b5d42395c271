"""The exception for a fit that has no solution."""

from ..core.errors import InputError


class ConvergenceError(InputError):
    """A penalized fit has no finite minimum or did not converge, so no result is returned.

    The usual causes are separated outcomes at λ = 0 or in an unpenalized column, and more
    coefficients than rows at λ = 0.

    Parameters
    ----------
    message : str, Template or Message
        What is wrong.
    parameter : str, optional
        The name of the parameter to change.
    value : object, optional
        The λ at which the fit failed, or the names of the columns that separate the outcomes.
    row : hashable, optional
        The row at fault, if there is one.
    hint : str, Template or Message, optional
        How to correct the input.
    """
