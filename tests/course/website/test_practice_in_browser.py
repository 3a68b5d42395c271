"""Exercises, the drill, a mock exam, the cards and progress, used in Chromium as a learner does."""

import json
import os
import re

import pytest
from playwright.sync_api import expect

import helpers as h
from helpers.practice import (
    WEBSITE_LEARNER,
    Variant,
    create_parts,
    format_anki_file,
    get_exercise,
    list_cards,
    list_exercises,
)
from helpers.practice.progress_transfer import PROGRESS_FORMAT
from tests.course.website.driver import (
    AXE_PATH,
    LAPTOP,
    PHONE,
    TIMEOUT_MILLISECONDS,
    VARIANT_COUNT,
    find_accessibility_violations,
    open_page,
    serve_directory,
)

EXERCISES, PRACTICE_EXAM = "exercises/01_rmse.html", "exercises/practice_exam_1.html"
DRILL, PROGRESS, MOCK = "practice/drill.html", "practice/progress.html", "notebooks/mock_1.html"
CALCULATION_ID, WRITTEN_ID = "rmse-two-claims", "rmse-for-a-manager"
MARKUP = '<img src="x" onerror="throw 1"> λ & "quotes"'
REFUSE_STORAGE = """Object.defineProperty(window, "localStorage", {
  get() { throw new DOMException("Access is denied.", "SecurityError"); },
})"""
FILL_STORAGE = """() => {
  for (let length = 2 ** 20, index = 0; length >= 1; index++) {
    try { localStorage.setItem(index, "0".repeat(length)); } catch { length /= 2; }
  }
}"""

expect.set_options(timeout=TIMEOUT_MILLISECONDS / 4)


@pytest.fixture(scope="module")
def server_url(practice_website):
    with serve_directory(practice_website) as url:
        yield url


@pytest.fixture
def page(browser, practice_website):
    """A page whose relative URLs are those of the site on disk."""
    with open_page(browser, base_url=f"{practice_website.as_uri()}/", **LAPTOP) as page:
        yield page


@pytest.fixture
def served_page(browser, server_url):
    with open_page(browser, base_url=f"{server_url}/", **LAPTOP) as page:
        yield page


@pytest.fixture(params=["page", "served_page"])
def page_of_each_origin(request, browser):
    return request.getfixturevalue(request.param)


@pytest.fixture
def course_directory(tmp_path, monkeypatch):
    (tmp_path / ".shrinklab").mkdir()
    monkeypatch.chdir(tmp_path)
    return tmp_path


def draw_variant(exercise_id, attempt=0):
    return Variant(get_exercise(exercise_id), WEBSITE_LEARNER, attempt)


def format_answer(answer):
    return ", ".join(map(str, answer)) if isinstance(answer, tuple) else str(answer)


def get_form(page, exercise_id):
    return page.locator(f'[data-exercise="{exercise_id}"] form')


def press_button(parent, name):
    parent.get_by_role("button", name=name, exact=True).click()


def check_answer(form, variant, answer):
    if variant.options:
        for letter in sorted(variant.options):
            option = form.locator(f'input[value="{letter}"]')
            if letter in answer or option.get_attribute("type") == "checkbox":
                option.set_checked(letter in answer)
    else:
        form.get_by_label("Your answer").fill(format_answer(answer))
    form.locator("button.primary").click()


def download_progress(page):
    with page.expect_download() as download:
        press_button(page, "Export progress")
    return download.value.path()


def read_progress(page):
    """Export from the progress page, and validate the file as Python does."""
    page.goto(PROGRESS)
    return PROGRESS_FORMAT.load(download_progress(page))


def upload_progress(page, content):
    page.locator("#transfer-status").evaluate("status => status.replaceChildren()")
    file = {"name": "progress.json", "mimeType": "application/json", "buffer": content}
    page.locator("#import-file").set_input_files(file)
    return page.locator("#transfer-status .verdict").text_content()


def open_mock_part(page, label):
    press_button(page, f"Task {label.partition('(')[0]}")
    return page.get_by_role("textbox", name=f"Your answer to {label}", exact=True)


def submit_mock(page):
    press_button(page, "Submit")
    press_button(page, "Submit my answers")
    expect(page.locator(".exam-result")).to_be_visible()


def test_every_kind_of_exercise_is_graded_and_recorded_as_in_python(page):
    expected_checks, kinds = [], set()
    for path, lesson_key in [(EXERCISES, "01"), (PRACTICE_EXAM, "exam_1")]:
        page.goto(path)
        for exercise in list_exercises(lesson_key):
            variant = draw_variant(exercise.id)
            kind = (exercise.kind, type(variant.problem.answer), isinstance(variant.answer, tuple))
            if exercise.kind in ("write", "code") or kind in kinds:
                continue
            kinds.add(kind)
            form = get_form(page, exercise.id)
            for answer in [next(iter(variant.mistakes.values())), variant.answer]:
                check_answer(form, variant, answer)
                recorded = variant.create_record(format_answer(answer)).answer
                verdict = variant.grade(recorded)
                expect(form.locator(".feedback")).to_have_text(str(verdict))
                expected_checks.append((json.dumps(recorded), verdict.status, verdict.mistake))
    assert {kind for kind, *_ in kinds} == {"calculate", "choose", "read", "flaw"}
    assert {key_type.__name__ for _, key_type, _ in kinds} == {"Number", "Choice", "Select"}
    entries = read_progress(page).entries
    assert [(entry.answer, entry.status, entry.mistake) for entry in entries] == expected_checks
    assert {(entry.source, entry.learner) for entry in entries} == {("website", WEBSITE_LEARNER)}


def test_keyboard_checks_hints_and_draws_numbers_that_survive_reload(page_of_each_origin):
    page = page_of_each_origin
    page.goto(EXERCISES)
    form, first_variant = get_form(page, CALCULATION_ID), draw_variant(CALCULATION_ID)
    form.get_by_label("Your answer").focus()
    page.keyboard.type("<b>2</b>\n")
    expect(form.locator(".feedback")).to_contain_text("<b>2</b>")
    for key in ["Tab", "Tab", "Enter", "Enter", "Enter"]:
        page.keyboard.press(key)
    expect(form.locator(".hint")).to_have_count(len(first_variant.problem.hints))
    for key in ["Tab", "Enter"]:
        page.keyboard.press(key)
    expect(form.locator(".solution")).to_contain_text(f"{first_variant.answer:.4f}")
    for key in ["Shift+Tab", "Enter", "Tab"]:  # back to "New numbers", and on to its box
        page.keyboard.press(key)
    page.keyboard.type(f"{draw_variant(CALCULATION_ID, 1).answer}\n")
    page.reload()
    expect(form.locator(".verdict.correct")).to_be_visible()
    for _ in range(VARIANT_COUNT - 1):
        expect(form).not_to_contain_text("This one is a repeat")
        press_button(form, "New numbers")
    expect(form).to_contain_text("This one is a repeat")
    form.get_by_label("Your answer").fill("2.5")
    form.get_by_label("Your answer").press("Enter")
    form.get_by_role("link", name="Lesson 01").click()
    expect(page.locator("h2:target")).to_have_text("From residuals to RMSE")
    page.goto("index.html")
    page.get_by_role("link", name="Continue where you left off").click()
    expect(page.locator("h2:target")).to_have_text("From residuals to RMSE")


def test_written_answer_keeps_its_draft_and_self_mark(page):
    page.goto(EXERCISES)
    form, rubric = get_form(page, WRITTEN_ID), draw_variant(WRITTEN_ID).rubric
    form.locator("textarea").fill(MARKUP)
    page.reload()
    expect(form.locator("textarea")).to_have_value(MARKUP)
    expect(form.get_by_role("checkbox")).to_have_count(0)
    press_button(form, "Check against the rubric")
    form.get_by_role("checkbox").nth(1).check()
    page.reload()
    expect(form.get_by_role("checkbox").nth(1)).to_be_checked()
    expect(form).to_contain_text("A model answer")
    check, mark = read_progress(page).entries
    assert (check.answer, check.status) == (json.dumps(MARKUP), "written")
    assert (mark.earned_lines, mark.points) == ([1], rubric[1].points)


def test_practice_exam_totals_first_checks_as_python_does(page, course_directory):
    page.goto(PRACTICE_EXAM)
    variants = [draw_variant(exercise.id) for exercise in list_exercises("exam_1")]
    correct, corrected, revealed, *_ = (item for item in variants if not item.rubric)
    press_button(get_form(page, revealed.exercise.id), "Solution")
    wrong_answer = next(iter(corrected.mistakes.values()))
    check_answer(get_form(page, corrected.exercise.id), corrected, wrong_answer)
    for variant in (correct, corrected, revealed):
        check_answer(get_form(page, variant.exercise.id), variant, variant.answer)
    expect(page.locator(".exam-total")).to_have_text(f"{correct.exercise.points} of 40 points")
    page.goto(PROGRESS)
    h.import_progress(download_progress(page))
    assert h.score_exam("exam_1", WEBSITE_LEARNER).points == correct.exercise.points


def test_drill_serves_each_unseen_variant_once_and_resumes_after_reload(served_page):
    page = served_page
    page.goto(DRILL)
    drill = page.locator('#drill[aria-busy="false"]')
    exercise_id = drill.get_attribute("data-exercise")
    page.reload()
    expect(drill).to_have_attribute("data-exercise", exercise_id)
    variant = draw_variant(exercise_id, 1)
    check_answer(drill, variant, variant.answer)
    expect(drill.locator(".verdict.correct")).to_be_visible()
    for _ in range(7):
        press_button(drill, "Next")
        expect(drill).not_to_have_attribute("data-exercise", exercise_id)
        exercise_id = drill.get_attribute("data-exercise")
    draws = [entry for entry in read_progress(page).entries if entry.event == "drawn"]
    assert len({entry.problem for entry in draws}) == len(draws) == 8
    assert all(entry.attempt > 0 for entry in draws)
    # Mastered exercises come last.
    assert [entry.exercise for entry in draws].count(variant.exercise.id) == 1


def test_mock_is_sat_across_reload_and_carried_to_jupyter(page_of_each_origin, course_directory):
    page, parts = page_of_each_origin, create_parts("mock_1", WEBSITE_LEARNER, 0)
    written = next(part for part in parts if part.is_written)
    correct, wrong, *_ = (part for part in parts if part.variant.mistakes)
    mistake, wrong_answer = next(iter(wrong.variant.mistakes.items()))
    page.clock.install()
    page.goto(MOCK)
    expect(page.locator("article textarea:visible, .paper:visible")).to_have_count(0)
    press_button(page, "Start")
    open_mock_part(page, written.label).fill(MARKUP)
    open_mock_part(page, correct.label).fill(format_answer(correct.variant.answer))
    page.clock.fast_forward("02:00")
    expect(page.get_by_role("timer")).to_contain_text("3:27:")
    page.reload()
    expect(page.get_by_role("timer")).to_contain_text("3:27:")
    press_button(page, "Resume")
    expect(open_mock_part(page, written.label)).to_have_value(MARKUP)
    open_mock_part(page, wrong.label).fill(format_answer(wrong_answer))
    submit_mock(page)
    press_button(page, "Task 1")
    expect(page.locator(".exam-answer").first).to_have_text(MARKUP)
    page.get_by_role("checkbox").first.check()
    expected_points = correct.points + written.rubric[0].points
    page.reload()
    expect(page.locator(".exam-total")).to_have_text(f"{expected_points:g} of 70 points")

    page.goto(PROGRESS)
    h.import_progress(download_progress(page))
    sitting = h.start_exam("mock_1")
    assert (sitting.answers[written.label], sitting.result.points) == (MARKUP, expected_points)
    assert [item.name for item in sitting.result.mistakes] == [mistake]
    assert 120 <= sitting.elapsed_seconds < 180

    page.goto(MOCK)
    press_button(page, "Sit again with new numbers")
    expect(page.get_by_role("timer")).to_have_text("3:30:00 left")
    assert [sitting.attempt for sitting in read_progress(page).sittings] == [0, 1]
    page.locator("#sittings a").first.click()
    expect(page.locator(".exam-total")).to_have_text(f"{expected_points:g} of 70 points")


def test_mock_is_sat_and_marked_by_keyboard_alone(page):
    def tab_to(locator, key="Tab"):
        expect(locator).to_be_visible()
        for _ in range(20):
            if locator.evaluate("element => element === document.activeElement"):
                break
            page.keyboard.press(key)
        expect(locator).to_be_focused()
        expect(locator).to_be_in_viewport()

    def activate_button(name, key="Tab"):
        tab_to(page.get_by_role("button", name=name, exact=True), key)
        page.keyboard.press("Enter")

    page.goto(MOCK)
    page.get_by_role("link", name="Skip to the text").press("Enter")
    activate_button("Start")
    activate_button("Next: Task 1")
    tab_to(page.get_by_role("textbox").first)
    page.keyboard.type("My words")
    activate_button("Submit", "Shift+Tab")
    activate_button("Submit my answers", "Shift+Tab")
    expect(page.get_by_role("button", name="Result")).to_be_focused()
    activate_button("Task 1")
    tab_to(page.get_by_role("checkbox").first)
    page.keyboard.press("Space")
    points = draw_variant("mock-1-1a").rubric[0].points
    expect(page.locator(".exam-clock")).to_have_text(f"{points:g} of 70 points")


def test_two_tabs_keep_each_others_answers(page_of_each_origin):
    tabs = [page_of_each_origin, page_of_each_origin.context.new_page()]
    exercise_ids, labels = h.exercise_ids(1)[:2], ["1(a)", "2(a)"]
    for tab in tabs:
        tab.goto(EXERCISES)
    for tab, exercise_id in zip(tabs, exercise_ids, strict=True):
        variant = draw_variant(exercise_id)
        check_answer(get_form(tab, exercise_id), variant, variant.answer)
    for tab in tabs:
        expect(tab.locator(".verdict.correct")).to_have_count(2)
    for tab in tabs:
        tab.goto(MOCK)
        expect(tab.get_by_role("timer")).to_be_visible()
    for tab, label in zip(tabs, labels, strict=True):
        press_button(tab, "Start")
        open_mock_part(tab, label).fill(f"Answer {label}")
    expect(open_mock_part(tabs[0], labels[1])).to_have_value(f"Answer {labels[1]}")
    submit_mock(tabs[0])
    expect(tabs[1].locator(".exam-result")).to_be_visible()
    progress = read_progress(tabs[1])
    assert [entry.exercise for entry in progress.entries] == exercise_ids
    (sitting,) = progress.sittings
    answers = [part.answer for part in sitting.parts.values() if part.answer]
    assert sitting.submitted_at and sorted(answers) == [f"Answer {label}" for label in labels]


@pytest.mark.parametrize("cause", ["doesn't let the site store", "is full"])
def test_unusable_storage_is_announced_before_work_and_export_still_works(page, cause):
    if cause == "is full":
        page.goto(PROGRESS)
        page.evaluate(FILL_STORAGE)
    else:
        page.add_init_script(REFUSE_STORAGE)
    dialogs = []
    page.on("dialog", lambda dialog: (dialogs.append(dialog.type), dialog.accept()))
    page.goto(EXERCISES)
    expect(page.locator("#storage-warning")).to_be_in_viewport()
    expect(page.locator("#storage-warning")).to_contain_text(cause)
    variant = draw_variant(CALCULATION_ID)
    check_answer(get_form(page, CALCULATION_ID), variant, variant.answer)
    assert [entry.status for entry in PROGRESS_FORMAT.load(download_progress(page)).entries] == [
        "correct"
    ]
    page.goto(MOCK)
    assert dialogs == ["beforeunload"]
    press_button(page, "Start")
    open_mock_part(page, "1(a)").fill("My words")
    expect(page.locator(".exam-save-status")).to_have_text("Not saved")
    submit_mock(page)
    (sitting,) = PROGRESS_FORMAT.load(download_progress(page)).sittings
    assert sitting.submitted_at and sitting.parts["mock-1-1a"].answer == "My words"


def test_storage_that_fills_during_work_is_announced_and_later_catches_up(page):
    page.goto(EXERCISES)
    form, variant = get_form(page, CALCULATION_ID), draw_variant(CALCULATION_ID)
    expect(page.locator("#storage-warning")).to_be_hidden()
    page.evaluate(FILL_STORAGE)
    check_answer(form, variant, 2.5)
    expect(page.locator("#storage-warning")).to_be_in_viewport()
    page.evaluate("localStorage.removeItem('0')")
    check_answer(form, variant, variant.answer)
    expect(page.locator("#storage-warning")).to_be_hidden()
    assert [entry.status for entry in read_progress(page).entries] == ["wrong", "correct"]


def test_progress_goes_from_jupyter_to_browser_and_back(page, course_directory, tmp_path_factory):
    question = h.exercise(CALCULATION_ID, MARKUP)
    question.check(question.answer)
    sitting = h.start_exam("mock_1", MARKUP)
    sitting.save({"1(a)": MARKUP}, 90)
    sitting.submit()
    h.export_progress("jupyter.json")
    content = (course_directory / "jupyter.json").read_bytes()
    page.goto(PROGRESS)
    assert upload_progress(page, content) == "Added 1 check and 1 sitting."
    assert upload_progress(page, content.decode().encode("utf-16")).startswith(
        "Added 0 checks and 0"
    )
    expect(page.locator("#sittings tbody td")).to_contain_text(["1 to mark", "0 of 70", "2"])
    page.goto("index.html")
    expect(page.locator("#progress-summary")).to_contain_text("mastered 1 of")
    page.get_by_role("link", name="Continue where you left off").click()
    variant = draw_variant(h.exercise_ids(1)[1])
    check_answer(get_form(page, variant.exercise.id), variant, variant.answer)
    page.goto(PROGRESS)
    assert h.import_progress(download_progress(page)) == "Added 1 check and 0 sittings."
    assert h.progress().table["mastered"].sum() == 2
    page.once("dialog", lambda dialog: dialog.accept())
    press_button(page, "Delete progress")
    expect(page.locator("#progress-summary")).to_contain_text("mastered 0 of")


def test_import_of_damaged_or_oversized_file_names_cause_and_changes_nothing(page):
    page.goto(EXERCISES)
    check_answer(get_form(page, CALCULATION_ID), draw_variant(CALCULATION_ID), 2.5)
    page.goto(PROGRESS)
    original = download_progress(page).read_bytes()
    document = json.loads(original)
    entry = document["entries"][0] | {"attempt": 1}
    long_entries = [entry | {"attempt": index, "cell": "0" * 10**6} for index in range(6)]
    causes = {
        "not complete JSON": original[:-20],
        "not a Shrinklab progress file": {"format": MARKUP},
        "version 2, from a newer": document | {"version": 2},
        "entries.1.time must be": document | {"entries": [entry, entry | {"time": "today"}]},
        "sittings.0.id is missing": document | {"entries": [entry], "sittings": [{}]},
        "has no room": document | {"entries": long_entries},
    }
    for cause, content in causes.items():
        encoded = content if isinstance(content, bytes) else json.dumps(content).encode()
        assert cause in upload_progress(page, encoded)
    assert download_progress(page).read_bytes() == original


def test_cards_open_and_download_for_anki(page):
    page.goto("practice/cards.html")
    expect(page.locator(".card p:visible")).to_have_count(0)
    press_button(page, "Show all answers")
    expect(page.locator(".card p:visible")).to_have_count(len(list_cards()))
    with page.expect_download() as download:
        page.get_by_role("link", name="Download for Anki").click()
    assert download.value.path().read_bytes() == format_anki_file().encode()


def test_exercises_and_mock_are_worksheets_on_paper_and_without_scripts(
    page, browser, practice_website
):
    page.emulate_media(media="print")
    with open_page(browser, java_script_enabled=False) as plain_page:
        for path, box_count in [(PRACTICE_EXAM, 10), (MOCK, 28)]:
            for viewer in (page, plain_page):
                viewer.goto((practice_website / path).as_uri(), wait_until="networkidle")
                expect(viewer.locator(".answer-box:visible")).to_have_count(box_count)
                expect(viewer.locator("article :is(button, textarea):visible")).to_have_count(0)
                expect(viewer.locator("article figure:visible").first).to_be_visible()


@pytest.mark.skipif(not (AXE_PATH.exists() or os.environ.get("CI")), reason="Run `npm install`.")
@pytest.mark.parametrize("device, color_scheme", [(LAPTOP, "light"), (PHONE, "dark")])
def test_no_state_has_serious_violation_or_overflows(browser, server_url, device, color_scheme):
    def check_state():
        assert find_accessibility_violations(page) == [], page.url
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url

    options = {"base_url": f"{server_url}/", "color_scheme": color_scheme, **device}
    with open_page(browser, **options) as page:
        page.goto(PRACTICE_EXAM)
        for index, exercise in enumerate(list_exercises("exam_1")):
            form, variant = get_form(page, exercise.id), draw_variant(exercise.id)
            if exercise.is_written:
                check_answer(form, variant, "My words")
                form.get_by_role("checkbox").first.check()
            elif index < 3:
                answer = variant.answer if index else next(iter(variant.mistakes.values()))
                check_answer(form, variant, answer)
                press_button(form, "Hint")
                press_button(form, "Solution")
        check_state()
        page.goto(MOCK)
        expect(page.get_by_role("timer")).to_be_visible()
        check_state()
        press_button(page, "Start")
        open_mock_part(page, "2(a)").fill("My words")
        press_button(page, "Submit")
        check_state()
        submit_mock(page)
        check_state()
        press_button(page, "Task 2")
        check_state()
        page.goto(PROGRESS)
        upload_progress(page, b"damaged")
        check_state()
        page.goto("index.html")
        expect(page.locator("#progress-summary")).to_contain_text(re.compile(r"\d"))
        check_state()
        page.goto("practice/cards.html")
        page.locator(".card summary").first.click()
        check_state()
        page.goto("practice/glossary.html")
        check_state()
        page.evaluate(FILL_STORAGE)
        page.goto(DRILL)
        expect(page.locator("#drill form")).to_be_visible()
        check_state()
