"""Every public name has a numpydoc docstring whose Parameters match its signature."""

import inspect

import pytest
from numpydoc.docscrape import NumpyDocString

from docs.generate_reference import (
    NAMESPACES,
    collect_public_api,
    get_function,
    get_parameters,
    is_property,
    list_members,
)


def find_docstring_errors(value, *, requires_returns=True):
    """Return the defects in the docstring of a function or class."""
    text = value.__doc__ if inspect.isclass(value) else inspect.getdoc(value)
    # A dataclass or NamedTuple without a docstring gets its signature as one.
    if not text or text.startswith(f"{value.__name__}("):
        return ["no docstring"]
    docstring = NumpyDocString(inspect.cleandoc(text))
    documented_names = [
        name.strip("*\\ ") for field in docstring["Parameters"] for name in field.name.split(",")
    ]
    errors = []
    if inspect.isclass(value) and not documented_names:
        return errors  # a result class, which documents Attributes instead
    expected = [parameter.name for parameter in get_parameters(value)]
    if documented_names != expected:
        errors.append(f"Parameters has {documented_names}, but the signature has {expected}")
    if requires_returns and not inspect.isclass(value):
        returns_value = inspect.get_annotations(value).get("return") is not None
        if returns_value and not (docstring["Returns"] or docstring["Yields"]):
            errors.append("no Returns section")
    return errors


@pytest.mark.parametrize("heading", [*NAMESPACES, "Results"])
def test_public_docstrings_match_signatures(heading):
    section = collect_public_api()[heading]
    assert section
    errors = []
    for name, value in section.items():
        errors += [f"{name}: {error}" for error in find_docstring_errors(value)]
        if inspect.isclass(value):
            for member_name, member in list_members(value).items():
                member_errors = find_docstring_errors(
                    get_function(member), requires_returns=not is_property(member)
                )
                errors += [f"{name}.{member_name}: {error}" for error in member_errors]
    assert not errors, "\n".join(errors)


def test_top_level_classes_document_their_parameters():
    classes = filter(inspect.isclass, collect_public_api()["h"].values())
    constructible_classes = [cls for cls in classes if not issubclass(cls, Exception)]
    assert constructible_classes
    for cls in constructible_classes:
        assert NumpyDocString(inspect.getdoc(cls))["Parameters"], cls.__name__


def test_collect_public_api_finds_result_classes():
    assert {"Baseline", "Grid", "PairedFolds", "Path"} <= collect_public_api()["Results"].keys()


def test_find_docstring_errors_reports_each_defect():
    def undocumented():
        pass

    def reordered(first, second) -> int:
        """Return a number.

        Parameters
        ----------
        second, first : int
            The operands.
        """

    assert find_docstring_errors(undocumented) == ["no docstring"]
    assert find_docstring_errors(reordered) == [
        "Parameters has ['second', 'first'], but the signature has ['first', 'second']",
        "no Returns section",
    ]
