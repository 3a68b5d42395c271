"""The fitted values of a model, apart from its methods and its file format."""

from dataclasses import dataclass

import numpy as np

from ..core.typing import FloatArray
from ..design import DesignEncoder, FeatureTable, ResponseDefinition
from .experience import Experience
from .monitoring import InputProfile
from .record import DeploymentRecord


@dataclass(frozen=True, eq=False, repr=False)
class ModelState:
    """Everything that a model file stores. `coefs` and `scales` are in the design's order."""

    definition: ResponseDefinition
    formula: str | None
    alpha: float
    lam: float
    intercept: float
    coefs: dict[str, float]
    scales: dict[str, float]
    encoder: DesignEncoder
    missing_codes: dict[str, tuple[float, ...]]
    profiles: dict[str, InputProfile]
    record: DeploymentRecord
    row_filter: str | None
    experience: Experience | None


def compute_linear_predictor(
    model: ModelState, features: FeatureTable, offset: FloatArray
) -> FloatArray:
    """Return the linear predictor of each row, which is not finite where it overflows."""
    with np.errstate(over="ignore", invalid="ignore"):
        products = model.encoder.transform(features) @ np.array(list(model.coefs.values()))
        return model.intercept + products + offset
