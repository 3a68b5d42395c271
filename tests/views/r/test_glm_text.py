"""R's text for a GLM, character for character, against R's stored output."""

import pytest

import helpers as h
from tests.glm.r_cases import CASES, TEXT_CASES, fit_case, load_reference


def render_texts(case, fit, has_trace):
    texts = {
        "summary": h.r.format_summary(fit, note=False),
        "print": h.r.print(fit),
        "Chisq": h.r.print(fit.compute_drop1("Chisq")),
        "F": h.r.print(fit.compute_drop1("F")),
    }
    if has_trace:
        selection = h.select_stepwise(fit, **case["step"])
        texts |= {"trace": h.r.print(selection), "selected": h.r.print(selection.fit)}
    return {kind: text.partition("\n\nNote (R does not")[0] for kind, text in texts.items()}


@pytest.mark.parametrize("name", TEXT_CASES)
def test_text_equals_r(name):
    expected = load_reference()[name]["text"]
    texts = render_texts(CASES[name], fit_case(CASES[name]), "trace" in expected)
    for kind, text in texts.items():
        assert text == expected[kind]


def test_summary_of_separated_fit_ends_with_note():
    summary = h.r.format_summary(fit_case(CASES["separated"]))
    r_text = load_reference()["separated"]["text"]["summary"]
    assert summary.startswith(r_text)
    assert "areac" in summary.removeprefix(r_text)


def test_call_can_be_replaced():
    fit = fit_case(CASES["intercept only"])
    assert h.r.format_summary(fit, call="glm(a)").splitlines()[2] == "glm(a)"
    assert h.r.print(fit, call="glm(a)").splitlines()[1] == "Call:  glm(a)"


@pytest.mark.parametrize(
    ("render", "parameter"),
    [
        (lambda fit: h.r.print(fit, alpha=1), "alpha"),
        (lambda fit: h.r.print(fit.compute_drop1(), call="x"), "call"),
        (lambda fit: h.r.format_summary(h.select_stepwise(fit)), "fit"),
    ],
)
def test_printers_reject_invalid_arguments(render, parameter):
    with pytest.raises(h.InputError) as error:
        render(fit_case(CASES["intercept only"]))
    assert error.value.parameter == parameter


def test_gaussian_deviance_has_r_label_only_if_requested():
    table = fit_case(CASES["bic"]).model_matrix
    X, y = table[["x", "z"]], table["x:z"]
    requested_deviance_text = h.r.print(h.cv_grid(X, y, [1], metric="deviance"))
    assert "Measure: Mean-squared Error" in requested_deviance_text
    assert 'type.measure = "deviance"' in requested_deviance_text
    assert "Measure: Mean-Squared Error" in h.r.print(h.cv_grid(X, y, [1]))
