"""grading.js and Python give the same verdict on the same typed text."""

import json
import random
from pathlib import Path

import pytest

from helpers.practice import answers
from helpers.practice.answers import Number
from helpers.practice.catalog import list_exercises
from helpers.practice.grading import grade_answer, serialize_answer
from helpers.practice.lessons import LESSONS_AND_EXAMS, MOCK_KEYS

SCRIPT_PATH = Path(answers.__file__).with_name("grading.js")
GRADE_ALL = """json => JSON.stringify(
    JSON.parse(json).map(([key, texts]) => texts.map(text => gradeAnswer(key, text)))
)"""
INVALID_TEXTS = [
    *("", " ... ", "\n", "?", "abc", "nan", "Infinity", "1e999", "1/0", "0x10", "1_000", "٣", "½"),
    *(
        "1,5",
        "1,200,300",
        "1 2 3 4 5",
        "= 1",
        "x = ",
        "1:3",
        "()",
        "<b>1</b>",
        "😀" * 40,
        "9" * 400,
    ),
]
FRAGMENTS = [
    *"01259,,..  ;=:%$/-−+()[]eab\n\u00a0\u2028İß😀",
    "and",
    " and ",
    ",000",
    "1,234",
    ", ",
]


@pytest.fixture(scope="module")
def page(browser):
    page = browser.new_page()
    page.add_script_tag(path=SCRIPT_PATH)
    yield page
    page.close()


def list_number_texts(key):
    def list_values(answer):
        return list(answer) if key.names else [answer]

    def join(values, template="{:.10g}", separator=", "):
        return separator.join(map(template.format, values))

    expected, decimals = list_values(key.expected), 4 if key.decimals is None else key.decimals
    texts = [join(expected[::-1]), join(expected[1:]), join([*expected, 1])]
    for answer in [key.expected, *(wrong.value for wrong in key.wrong_answers)]:
        values = list_values(answer)
        texts += [join(values), join(values, f"{{:.{decimals}f}}"), join(values, "{:.2g}")]
    for index, (value, tolerance) in enumerate(zip(expected, key.tolerances, strict=True)):
        errors = [0.999 * tolerance, 1.001 * tolerance + 1e-7 * (1 + abs(value))]
        perturbed_values = [value + sign * error for sign in (1, -1) for error in errors]
        perturbed_values += [value * factor for factor in (-1, 100, 0.01, 1000, 0.001, 1.7)]
        texts += [
            join([*expected[:index], perturbed_value, *expected[index + 1 :]])
            for perturbed_value in perturbed_values
        ]
    for template in ("{:,.4f}", "$ {:,.2f}", "{:.3%}", "{:.2f} %", "{:+.6e}", "{:.6f} / 1"):
        texts += [join(expected, template, separator) for separator in (",", " and ", ";\n")]
    labeled_texts = [
        f"{name} = {value:,.6f}" for name, value in zip(key.names or ["x"], expected, strict=True)
    ]
    texts += [
        ", ".join(labeled_texts),
        " ".join(labeled_texts[::-1]).upper(),
        labeled_texts[0],
        f"{labeled_texts[0]}, 2",
    ]
    return [*texts, f"({join(expected)}).", join(expected).replace("-", "−")]


def list_letter_texts(key):
    texts = [key.letters, "z", *key.letters, *key.options, f" {key.options[0].upper()}\n"]
    for letters in [key.expected, *(wrong.value for wrong in key.wrong_answers)]:
        texts += ["".join(letters), f"({' and '.join(letters).upper()}).", str(list(letters))]
    return texts


def list_random_texts(key, seed):
    generator = random.Random(seed)
    fragments = [*FRAGMENTS, *(f"{name}=" for name in getattr(key, "names", ()))]
    return ["".join(generator.choices(fragments, k=generator.randint(1, 7))) for _ in range(30)]


def grade_in_python(problem, text):
    answer = serialize_answer(problem.answer, text)
    verdict = grade_answer(problem.answer, answer, problem.takeaway)
    fields = {name: getattr(verdict, name) for name in ("status", "feedback", "mistake")}
    return fields | {"answer": answer}


@pytest.mark.parametrize("lesson", [*LESSONS_AND_EXAMS, *MOCK_KEYS])
def test_script_agrees_with_python(page, lesson):
    problems, inputs = [], []
    for exercise in list_exercises(lesson):
        for attempt in (0, 1):
            problem = exercise.generate_problem("a17", attempt, None)
            key, exported_key = problem.answer, problem.answer.export(problem.takeaway)
            assert (exported_key is None) == (exercise.kind in ("code", "write"))
            if exported_key:
                texts = (
                    list_number_texts(key) if isinstance(key, Number) else list_letter_texts(key)
                )
                texts += INVALID_TEXTS if attempt else list_random_texts(key, exercise.id)
                problems.append(problem)
                inputs.append((exported_key, texts))
    results = json.loads(page.evaluate(GRADE_ALL, json.dumps(inputs, allow_nan=False)))
    for problem, (_, texts), grades in zip(problems, inputs, results, strict=True):
        for text, grade in zip(texts, grades, strict=True):
            assert grade == grade_in_python(problem, text), text
        assert {"correct", "wrong", "unreadable"} <= {grade["status"] for grade in grades}
