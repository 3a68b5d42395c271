"""Detection of an exposure that was given another role, which yields a plausible but wrong fit."""

from collections.abc import Iterable, Iterator

import numpy as np

from ..core.errors import InputError
from ..core.messages import Message, Parameter
from ..design import Response
from .column_names import is_exposure_name, is_logarithm_name, may_be_exposure_name
from .specification import Specification

EXPOSURE_HINT = Message(t"If it is the exposure, give it as {Parameter('exposure')} instead.")


def check_exposure_role(spec: Specification, response: Response) -> None:
    """Raise if a column named like an exposure weights counts, or is an offset without its log."""
    if spec.family.exposure_mode is None or spec.exposure is not None:
        return
    if spec.offset is not None:
        if may_be_exposure_name(spec.offset) and _may_lack_logarithm(response):
            raise InputError(
                t"{Parameter('offset')} is {spec.offset!r}, which looks like an exposure. An "
                t"offset is added to the log of the mean as it is, with no logarithm.",
                parameter="offset",
                value=spec.offset,
                hint=t"{EXPOSURE_HINT} If it is already a logarithm, rename it "
                t"{'log_' + spec.offset!r}.",
            )
    elif spec.weights is not None:
        has_counts_with_varying_weights = _has_counts(spec, response) and np.ptp(response.weights)
        if has_counts_with_varying_weights and may_be_exposure_name(spec.weights):
            raise InputError(
                t"{Parameter('weights')} is {spec.weights!r}, which looks like an exposure. "
                t"Weights don't make the expected count grow with it.",
                parameter="weights",
                value=spec.weights,
                hint=t"{EXPOSURE_HINT} If it is another kind of weight, rename the column.",
            )


def find_exposure_warnings(
    spec: Specification, response: Response, numeric_predictors: Iterable[str]
) -> Iterator[tuple[str, Message]]:
    """Yield a column and a warning for each use that is suspicious but may be intended."""
    if spec.family.exposure_mode is None:
        return
    if spec.exposure is not None:
        counts = response.y * response.exposure
        are_rates = np.allclose(counts, counts.round(), atol=0.01) and counts.max() > 0.5
        if spec.family.is_count and not _has_counts(spec, response) and are_rates:
            warning = (
                f"{spec.response} looks like a count already divided by {spec.exposure}, which "
                "would then apply twice. Give the count itself as the response."
            )
            yield spec.response, Message(warning)
    elif spec.offset is not None:
        if _may_lack_logarithm(response) and not is_logarithm_name(spec.offset):
            warning = f"{spec.offset} is added to the log of the mean as it is."
            yield spec.offset, Message.join([warning, EXPOSURE_HINT])
    elif spec.weights is None:
        for name in filter(is_exposure_name, numeric_predictors):
            warning = f"{name} is an ordinary predictor, whose effect is shrunk."
            yield name, Message.join([warning, EXPOSURE_HINT])


def _has_counts(spec: Specification, response: Response) -> bool:
    return spec.family.is_count and not (response.y % 1).any()


def _may_lack_logarithm(response: Response) -> bool:
    """The log of an exposure of at most 1 is never positive, and a constant does no harm."""
    return bool((response.offset >= 0).all() and np.ptp(response.offset))
