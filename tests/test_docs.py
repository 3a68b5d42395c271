"""The manual's examples run, its links resolve, and its generated reference is current."""

import re
from pathlib import Path

import pytest

import helpers as h
from docs.generate_reference import PAGE_RENDERERS, REGENERATE_COMMAND
from helpers.cli import app

ROOT = Path(__file__).parent.parent
PAGES = {
    page.relative_to(ROOT).as_posix(): page.read_text(encoding="utf-8")
    for page in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
}
EXAMPLE_PATTERN = re.compile(r"^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "page", [page for page, text in PAGES.items() if EXAMPLE_PATTERN.search(text)]
)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "example"}
    for example in EXAMPLE_PATTERN.findall(PAGES[page]):
        exec(compile(example, page, "exec"), names)
    assert len(names) > 2


@pytest.mark.parametrize("page", PAGES)
def test_links_resolve(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", PAGES[page], flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose):
        target = (ROOT / page).parent / file if file else ROOT / page
        assert target.exists(), file
        if anchor and target.suffix == ".md":
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]


@pytest.mark.parametrize("file_name", PAGE_RENDERERS)
def test_reference_is_current(file_name):
    is_current = PAGES[f"docs/reference/{file_name}"] == PAGE_RENDERERS[file_name]()
    assert is_current, f"docs/reference/{file_name} is stale. Run `{REGENERATE_COMMAND}`."


@pytest.mark.parametrize("file_name", PAGE_RENDERERS)
def test_reference_has_no_machine_dependent_text(file_name):
    text = PAGES[f"docs/reference/{file_name}"]
    assert not re.search(r" at 0x|(Posix|Windows)Path", text)
    assert str(ROOT) not in text


def test_reference_lists_every_public_name_and_command():
    commands = PAGES["docs/reference/commands.md"]
    for name in h.__all__:
        assert re.search(rf"(?m)^#+ `?h\.{name}`?$", PAGES["docs/reference/api.md"]), name
    for command in app.registered_commands:
        assert f"## `shrinklab {command.name}`" in commands


def test_readme_lists_every_page():
    assert [page for page in PAGES if page != "README.md" and page not in PAGES["README.md"]] == []
