"""The website's scripts give the same totals, results and files as Python, on seeded histories."""

import json
import random
import re
from copy import deepcopy
from datetime import UTC, datetime, timedelta, timezone
from html import unescape

import pytest

import helpers as h
from helpers.practice import MOCK_KEYS, all_mistakes, get_paper, list_exercises
from helpers.practice.exams.results import score_sitting
from helpers.practice.log_entries import LogEntry
from helpers.practice.progress_transfer import PROGRESS_FORMAT
from tests.course.website.driver import open_page, read_data_script

START_TIME = datetime(2027, 1, 1, tzinfo=UTC)
IMPORT_AND_SUMMARIZE = """async texts => {
  ProgressStore.deleteProgress();
  for (const text of texts) {
    ProgressStore.importProgress(await ProgressFormat.readFile(new Blob([text])));
  }
  const catalog = await CourseCatalog.load();
  const [entries, sittings] = [ProgressStore.readEntries(), ProgressStore.readSittings()];
  const render = result => ExamResults.createResultElement(result, catalog).outerHTML;
  const getExamEntries = id => entries.filter(entry =>
    entry.exercise === id && entry.learner === "website" && !entry.assignment && !entry.attempt);
  return {
    file: ProgressFormat.formatFile({entries, sittings}),
    totals: Mastery.summarizeLessons(entries, catalog).map(({lesson, ...counts}) => counts),
    mistakes: Mastery.countMistakes({entries, sittings}, catalog).map(m => [m.name, m.count]),
    results: sittings.map(s => render(ExamResults.scoreSitting(catalog.exams.get(s.exam), s))),
    examResult: render(ExamResults.scorePracticeExam(catalog.exams.get("exam_1"), getExamEntries)),
  };
}"""
TOTAL_NAMES = {
    "checkedCount": "checked exercises",
    "triedCount": "tried",
    "solvedCount": "solved",
    "masteredCount": "mastered",
    "writtenCount": "written",
    "ownPoints": "own points",
    "maxOwnPoints": "out of",
}


@pytest.fixture(scope="module")
def page(browser, practice_website):
    with open_page(browser) as page:
        page.goto((practice_website / "exercises/01_rmse.html").as_uri())
        yield page


def draw_time(rng):
    """Return one of few enough times that some are equal, in any of three zones."""
    time = START_TIME + timedelta(seconds=rng.randrange(600), microseconds=rng.choice([0, 0, 7]))
    return time.astimezone(timezone(timedelta(hours=rng.choice([0, -5, 5.5])))).isoformat()


def draw_mistake(rng):
    return rng.choice([None, "constructor", *list(all_mistakes())[:6]])


def draw_entry(rng):
    exercise = rng.choice([*list_exercises(1), *list_exercises("exam_1")])
    event = rng.choice(["check", "check", "check", "solution", "self_mark", "drawn"])
    # A notebook's draw would move `score_exam` from attempt 0.
    sources = ["drill", "website", "unknown"] + ([] if event == "drawn" else ["notebook"] * 2)
    entry = {
        "format": 2,
        "time": draw_time(rng),
        "event": event,
        "source": rng.choice(sources),
        "learner": rng.choice(["website", "website", "zoë"]),
        "assignment": rng.choice([None, None, None, "week-1"]),
        "exercise": exercise.id if rng.random() < 0.98 else "__proto__",
        "version": 1,
        "attempt": rng.choice([0, 0, 1, 2]),
        "problem": rng.choice([None, *"abcdefgh"]),
        "cell": rng.choice([None, "cell-1"]),
    }
    if event == "check":
        entry["answer"] = rng.choice(["1.0", '"b"', "[NaN, 2.5]"])
        entry["status"] = rng.choice(["correct", "correct", "wrong", "written", "recorded"])
        entry["mistake"] = draw_mistake(rng)
    if event == "self_mark":
        entry |= {"earned_lines": [0, 2], "points": rng.randrange(7) / 2, "max_points": 3}
    return entry


def draw_sitting(rng, number):
    exam = MOCK_KEYS[number % len(MOCK_KEYS)]
    parts = {
        part.exercise.id: {
            "version": 1,
            "answer": rng.choice(["", "<b>λ 🙂</b>\n", "12%"]),
            "edited_at": draw_time(rng),
            "points": rng.choice([None, 0, 0.5, part.exercise.points]),
            "mistake": draw_mistake(rng),
            "earned_lines": rng.choice([[], [1]]),
        }
        for _, _, part in get_paper(exam).iterate_parts()
    }
    return {
        "id": f"{number:032x}",
        "exam": exam,
        "learner": "website",
        "attempt": number,
        "started_at": (START_TIME + timedelta(days=number)).isoformat(),
        "submitted_at": rng.choice([None, draw_time(rng)]),
        "elapsed_seconds": rng.choice([30, 90, 150, 4000.25]),
        "parts": parts,
    }


def create_document(entries, sittings):
    return {"format": "shrinklab-progress", "version": 1, "entries": entries, "sittings": sittings}


def extract_words(html):
    return unescape(re.sub(r"<[^>]*>", " ", html)).split()


@pytest.mark.parametrize("seed", range(8))
def test_totals_results_and_merged_file_agree_with_python(page, tmp_path, monkeypatch, seed):
    rng = random.Random(seed)
    entries = [draw_entry(rng) for _ in range(300)]
    # The second file repeats some entries, and has other copies of the same sittings.
    texts = [
        json.dumps(create_document(part, [draw_sitting(rng, number) for number in range(4)]))
        for part in (entries, entries[::3])
    ]
    (tmp_path / ".shrinklab").mkdir()
    monkeypatch.chdir(tmp_path)
    for text in texts:
        (tmp_path / "import.json").write_text(text, encoding="utf-8")
        h.import_progress("import.json")
    h.export_progress("export.json")
    expected, progress = PROGRESS_FORMAT.load(tmp_path / "export.json"), h.progress()

    summary = page.evaluate(IMPORT_AND_SUMMARIZE, texts)
    exported = PROGRESS_FORMAT.parse(summary["file"].encode(), "the browser's file")
    assert exported.sittings == expected.sittings
    assert set(map(LogEntry.from_schema, exported.entries)) == set(
        map(LogEntry.from_schema, expected.entries)
    )
    totals = [{TOTAL_NAMES[name]: row[name] for name in row} for row in summary["totals"]]
    assert totals == progress.table.to_dict("records")
    assert dict(summary["mistakes"]) == progress.mistakes["times"].to_dict()
    results = [*map(score_sitting, expected.sittings), h.score_exam("exam_1", "website")]
    for html, result in zip([*summary["results"], summary["examResult"]], results, strict=True):
        assert extract_words(html) == extract_words(result._repr_html_())


def generate_mutations(document):
    """Yield copies of `document` in which one field is missing, or has another value."""
    values = [None, True, -1, 0, 2, 0.5, 10**10, "", "check", "{", "\ud800", "x" * 20_001]
    values += [[], [-1], {}, '"\\ud800"', "2027-02-30T00:00:00Z", "2027-01-01T00:00:00"]
    getters = [
        lambda root: root,
        lambda root: root["entries"][0],
        lambda root: root["sittings"][0],
        lambda root: root["sittings"][0]["parts"]["mock-1-1a"],
    ]
    for get_object in getters:
        for name in get_object(document):
            for value in [..., *values]:
                mutated = deepcopy(document)
                get_object(mutated)[name] = value
                if value is ...:
                    del get_object(mutated)[name]
                yield f"{name}={value!r:.30}", json.dumps(mutated)


def test_read_file_accepts_the_same_files_as_python(page):
    rng = random.Random(0)
    entry = draw_entry(rng) | {"event": "check", "answer": "1.0", "status": "wrong"}
    entry |= {"mistake": None, "earned_lines": [], "points": 0, "max_points": 1}
    sitting = draw_sitting(rng, 0)
    sitting["parts"] = {"mock-1-1a": sitting["parts"]["mock-1-1a"]}
    labels, texts = zip(*generate_mutations(create_document([entry], [sitting])), strict=True)
    is_accepted = page.evaluate(
        """texts => Promise.all(texts.map(text =>
          ProgressFormat.readFile(new Blob([text])).then(() => true, () => false)))""",
        list(texts),
    )
    disagreements = []
    for label, text, is_accepted_by_script in zip(labels, texts, is_accepted, strict=True):
        try:
            is_accepted_by_python = bool(PROGRESS_FORMAT.parse(text.encode(), label))
        except h.InputError:
            is_accepted_by_python = False
        if is_accepted_by_script != is_accepted_by_python:
            disagreements.append(label)
    assert disagreements == [] and set(is_accepted) == {True, False}


def test_encode_answer_matches_json_dumps(page):
    rng = random.Random(0)
    answers = [rng.uniform(-1, 1) * 10.0 ** rng.randrange(-12, 24) for _ in range(200)]
    answers += [0.0, 3.0, 1e-4, 1e-5, 1e15, 1e16, [1.0, -2.5], ["a", "c"], 'λ 🙂\n"\\\x7f']
    encoded = page.evaluate("answers => answers.map(ProgressFormat.encodeAnswer)", answers)
    assert encoded == [json.dumps(answer) for answer in answers]


def test_drill_aims_two_in_three_questions_at_recent_mistake(page, practice_website):
    exercise = read_data_script(practice_website, "exercises/rmse-two-claims")
    mistake = exercise["variants"][0]["mistakes"][0]
    check = draw_entry(random.Random(0)) | {"event": "check", "status": "wrong", "attempt": 0}
    check |= {"exercise": exercise["id"], "answer": "1.0", "mistake": mistake}
    measure_share = """async ([entries, mistake, numbers]) => {
      const lessons = VariantSelection.listDrillLessons("all", entries, await CourseCatalog.load());
      let count = 0;
      for (let draw = 0; draw < 600; draw++) {
        const {variant} = await VariantSelection.selectDrillVariant(
          lessons, undefined, entries, () => numbers.pop());
        count += variant.mistakes.includes(mistake);
      }
      return count / 600;
    }"""
    rng = random.Random(1)
    numbers = [rng.random() for _ in range(8000)]
    base_share, aimed_share = (
        page.evaluate(measure_share, [entries, mistake, numbers]) for entries in ([], [check])
    )
    assert base_share < 0.7
    assert aimed_share == pytest.approx(2 / 3 + base_share / 3, abs=0.05)
