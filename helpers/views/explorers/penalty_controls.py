"""The sliders for lambda and alpha, and the buttons for lambda.min and lambda.1se."""

from collections.abc import Callable, Mapping
from functools import partial

from ...core.typing import FloatArray
from ..score_curves import LAMBDA_RULES, ScoreCurve
from .controls import ButtonAction, Slider, State


def create_penalty_sliders(
    lambdas_by_alpha: Mapping[float, FloatArray], alpha: float, lam: float
) -> dict[str, Slider]:
    """Return a slider over the current alpha's lambdas, and one for alpha if there are several."""
    get_lambdas = partial(_get_ascending_lambdas, lambdas_by_alpha, alpha)
    sliders = {"lam": Slider("λ (strength)", get_lambdas, lam)}
    if len(lambdas_by_alpha) > 1:
        sliders["alpha"] = Slider("α (lasso share)", sorted(lambdas_by_alpha), alpha)
    return sliders


def create_rule_buttons(get_curve: Callable[[State], ScoreCurve]) -> dict[str, ButtonAction]:
    """Return buttons that move lambda to lambda.min and lambda.1se of the current curve."""
    return {rule: partial(_select_rule_lambda, get_curve, rule) for rule in LAMBDA_RULES}


def _get_ascending_lambdas(
    lambdas_by_alpha: Mapping[float, FloatArray], default_alpha: float, state: State
) -> FloatArray:
    return lambdas_by_alpha[state.get("alpha", default_alpha)][::-1]


def _select_rule_lambda(get_curve: Callable[[State], ScoreCurve], rule: str, state: State) -> State:
    curve = get_curve(state)
    return {"lam": curve.lambdas[curve.rule_indices[rule]]}
