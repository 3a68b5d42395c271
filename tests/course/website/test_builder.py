import json
import re
import shutil
from html import unescape
from urllib.parse import unquote, urlsplit

import nbformat
import pytest

from helpers.core.errors import InputError
from helpers.course import build_website, list_notebooks
from helpers.course.website.annotations import list_website_cells
from helpers.course.website.outline import create_chapters
from helpers.practice import WEBSITE_LEARNER, Variant, list_exercises
from tests.course.website.driver import VARIANT_COUNT, read_data_script


@pytest.fixture(scope="module")
def website(tmp_path_factory):
    output_directory = tmp_path_factory.mktemp("website")
    build_website(output_directory, lessons=[])
    return output_directory


def read_pages(directory):
    return {path: path.read_text(encoding="utf-8") for path in directory.rglob("*.html")}


def find_broken_links(directory):
    pages, broken_links = read_pages(directory), []
    for path, html in pages.items():
        for address in re.findall(r'<a [^>]*href="(?!https:|data:)([^"]*)"', html):
            link = urlsplit(unescape(address))
            target = (path.parent / unquote(link.path)).resolve() if link.path else path
            anchor = f'id="{unquote(link.fragment)}"' if link.fragment else "<h1"
            if anchor not in pages.get(target, ""):
                broken_links.append((path.name, address))
    return broken_links


def test_build_website_writes_every_page_with_valid_links(website):
    notebooks = list_notebooks("notebooks", "exercises", "solutions")
    expected = {website / path.parent.name / f"{path.stem}.html" for path in notebooks}
    tool_names = ("drill", "cards", "glossary", "progress")
    expected |= {website / "practice" / f"{name}.html" for name in tool_names}
    assert set(read_pages(website)) == expected | {website / "index.html"}
    assert find_broken_links(website) == []


def test_build_website_keeps_figures_and_alt_text(website):
    figure_count = 0
    for path in list_notebooks("notebooks"):
        page = (website / "notebooks" / f"{path.stem}.html").read_text(encoding="utf-8")
        for cell in nbformat.read(path, as_version=4).cells:
            for output in cell.get("outputs", []):
                if content := output.get("data", {}).get("image/png"):
                    image = re.search(f'<img alt="([^"]+)"[^>]*{re.escape(content.strip())}', page)
                    assert unescape(image[1]) == output.metadata["image/png"]["alt"]
                    figure_count += 1
    assert figure_count


@pytest.mark.parametrize("fixture_name", ["website", "practice_website"])
def test_exercise_page_has_questions_and_answer_boxes_but_no_answers(request, fixture_name):
    directory = request.getfixturevalue(fixture_name)
    worksheet = (directory / "exercises/01_rmse.html").read_text(encoding="utf-8")
    solution = (directory / "solutions/01_rmse.html").read_text(encoding="utf-8")
    assert "What is its RMSE" in worksheet
    assert worksheet.count("This one needs Python") == 1
    assert worksheet.count('class="answer-box') == worksheet.count("<h2") - 1
    assert "1.5811" in solution and "1.5811" not in worksheet and "Correct." not in worksheet


def test_build_website_exports_distinct_variants_that_python_draws(practice_website):
    for exercise in list_exercises("01"):
        if exercise.kind == "code":
            continue
        variants = read_data_script(practice_website, f"exercises/{exercise.id}")["variants"]
        digests = [variant["digest"] for variant in variants]
        assert len(set(digests)) == len(digests) == VARIANT_COUNT
        assert digests == [
            Variant(exercise, WEBSITE_LEARNER, variant["attempt"]).problem_digest
            for variant in variants
        ]
    assert find_broken_links(practice_website) == []


def read_all_text(directory):
    """Return the text of every file in the site, with its data scripts decoded."""
    texts = []
    for path in directory.rglob("*.*"):
        if path.is_relative_to(directory / "data"):
            name = path.relative_to(directory / "data").with_suffix("").as_posix()
            texts.append(json.dumps(read_data_script(directory, name), ensure_ascii=False))
        else:
            texts.append(path.read_text(encoding="utf-8"))
    return unescape("\n".join(texts))


def list_answer_phrases(lesson_key):
    """Return runs of plain words from the solutions, rubrics and feedback, but not the prompts."""
    phrases = set()
    for exercise in list_exercises(lesson_key):
        variant = Variant(exercise, WEBSITE_LEARNER, 0)
        problem = variant.problem
        feedback = [wrong.feedback for wrong in problem.answer.wrong_answers]
        for text in [*problem.solution, *variant.rubric, *feedback, problem.takeaway]:
            runs = re.findall(r"[A-Za-z][A-Za-z ,]{70,}", text)
            phrases |= {run.strip() for run in runs if run.strip() not in variant.prompt}
    return phrases


def test_build_website_without_solutions_leaves_no_answer(practice_website, tmp_path):
    shutil.copytree(practice_website, tmp_path, dirs_exist_ok=True)
    (tmp_path / "solutions/notes.txt").write_text("mine", encoding="utf-8")
    build_website(tmp_path, solutions=False, lessons=["exam_1", "mock_1"])
    assert [path.name for path in tmp_path.glob("solutions/*")] == ["notes.txt"]
    assert [path.name for path in tmp_path.glob("data/**/*.js")] == ["search.js"]
    assert find_broken_links(tmp_path) == []
    with_solutions, without_solutions = read_all_text(practice_website), read_all_text(tmp_path)
    for lesson_key in ("01", "exam_1", "mock_1"):
        phrases = list_answer_phrases(lesson_key)
        assert phrases and all(phrase in with_solutions for phrase in phrases)
        assert [phrase for phrase in phrases if phrase in without_solutions] == []
    mock_page = (tmp_path / "notebooks/mock_1.html").read_text(encoding="utf-8")
    assert mock_page.count('class="answer-box') == len(list_exercises("mock_1"))


def test_build_website_refuses_to_replace_foreign_page(tmp_path):
    (tmp_path / "index.html").write_text("mine", encoding="utf-8")
    with pytest.raises(InputError, match="not a Shrinklab page"):
        build_website(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["index.html"]


def test_build_website_rejects_unknown_lesson(tmp_path):
    with pytest.raises(InputError) as error:
        build_website(tmp_path, lessons=["99"])
    assert error.value.parameter == "lessons"


def test_lesson_and_exercise_pages_have_no_instruction_to_run_a_cell(website):
    instruction = re.compile(
        r"(?i)\brun (this|the|a|that|its) cell|Shift\+Enter|Run All Cells|your own id"
    )
    pages = read_pages(website / "notebooks") | read_pages(website / "exercises")
    assert [path.name for path, html in pages.items() if instruction.search(html)] == []


def test_create_chapters_adds_lesson_and_exam_that_outline_omits():
    def create_notebook(title):
        return nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(f"# {title}")])

    lessons = {
        "00_start_here": nbformat.read(list_notebooks("notebooks")[0], as_version=4),
        "01_rmse": create_notebook("Lesson 1: RMSE"),
        "98_new": create_notebook("Lesson 98: New"),
        "mock_9": create_notebook("Mock exam 9"),
    }
    _, first_chapter, new_chapter, mock_chapter = create_chapters(lessons, {}, ["notebooks"])
    assert (first_chapter.part, first_chapter.question[:9]) == ("Scoring and fitting", "How close")
    assert (new_chapter.number, new_chapter.title, new_chapter.part) == (
        98,
        "New",
        first_chapter.part,
    )
    assert (mock_chapter.number, mock_chapter.part, mock_chapter.path) == (
        None,
        "Exams",
        "notebooks/mock_9.html",
    )


@pytest.mark.parametrize(
    "metadata", [{"replace": [{"old": "absent", "new": ""}]}, {"misspelled": 1}]
)
def test_list_website_cells_rejects_stale_or_invalid_metadata(metadata):
    cell = nbformat.v4.new_markdown_cell("Text", metadata={"website": metadata})
    with pytest.raises(InputError, match=cell.id):
        list_website_cells(nbformat.v4.new_notebook(cells=[cell]))
