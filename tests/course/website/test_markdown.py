import re

import pytest

from helpers.core.errors import InputError
from helpers.course import render_markdown


def test_render_markdown_handles_formulas_currency_and_headings():
    html = render_markdown("## One-SE rule\n\nFrom \\\\$5 to \\\\$6, $\\frac{a}{b}$ and `$x$`.")
    assert '<h2 id="One-SE-rule">' in html and "From $5 to $6" in html
    assert "<mfrac><mi>a</mi><mi>b</mi></mfrac>" in html and "<code>$x$</code>" in html
    with pytest.raises(InputError, match="can't be typeset"):
        render_markdown(r"$\nonesuch$")


@pytest.mark.parametrize(
    "source, published_directories, expected",
    [
        ("[a](01.ipynb#B-c)", ["solutions"], '<a href="01.html#B-c">a</a>'),
        ("[a](../solutions/01.ipynb)", ["solutions"], '<a href="../solutions/01.html">a</a>'),
        ("[a](../solutions/01.ipynb)", ["notebooks"], "a"),
        ("[a](01.ipynb)", None, '<a href="01.ipynb">a</a>'),
        (
            "[a](https://example.org/01.ipynb)",
            ["solutions"],
            '<a href="https://example.org/01.ipynb">a</a>',
        ),
    ],
)
def test_render_markdown_redirects_notebook_links(source, published_directories, expected):
    assert (
        render_markdown(source, published_directories=published_directories)
        == f"<p>{expected}</p>\n"
    )


def test_render_markdown_divides_formula_without_losing_symbols():
    source = r"$$a = -b + \frac{c + d}{2}, \qquad e < 1$$"
    html = render_markdown(source, published_directories=[])
    pieces = [re.sub("<[^>]*>", "", piece) for piece in re.findall("<math.*?</math>", html)]
    assert pieces == ["a", "=−b", "+c+d2,", "e", "&lt;1"]
