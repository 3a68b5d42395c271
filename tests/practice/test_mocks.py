"""The mock exams' structure, statements and answers. SHRINKLAB_LEARNERS=200 tests every seed.

`python -m tests.practice.test_mocks` pins the draws that aren't pinned yet.
"""

import json
import re
from importlib import import_module
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.special import expit, logit
from sklearn import metrics
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

from helpers.practice.answers import Number, Written
from helpers.practice.catalog import list_exercises, load_all_versions
from helpers.practice.drawn_values import are_same_drawn_values, serialize_drawn_values
from helpers.practice.draws import Draw
from helpers.practice.exams.paper import Outcome
from helpers.practice.lessons import LESSONS, MOCK_KEYS
from tests.practice import mock_conditions
from tests.practice.learners import LEARNERS
from tests.practice.test_pinned_draws import SEED_ARGUMENTS

SEED_COUNT = 24
CONDITIONS = {
    "mock_1": mock_conditions.check_frequency_case,
    "mock_2": mock_conditions.check_severity_case,
    "mock_3": mock_conditions.check_dispute_case,
}

parametrize_mocks = pytest.mark.parametrize("mock", MOCK_KEYS)


def get_seed_index(mock, learner, attempt, assignment):
    return Draw(case_seed=(mock, learner, assignment), attempt=attempt).choose_case(
        range(SEED_COUNT)
    )


def list_seed_indices(mock):
    """Return every index for a full run, and otherwise those that the pinned draws also fit."""
    if len(LEARNERS) >= SEED_COUNT:
        return list(range(SEED_COUNT))
    return sorted({get_seed_index(mock, *arguments) for arguments in SEED_ARGUMENTS})


parametrize_cases = pytest.mark.parametrize(
    ("mock", "seed_index"),
    [(mock, index) for mock in MOCK_KEYS for index in list_seed_indices(mock)],
)


def load_paper(mock):
    return import_module(f"helpers.practice.bank.{mock}").PAPER


def import_case_module(mock):
    return import_module(f"helpers.practice.bank.{mock}_case")


def load_case(mock, seed_index):
    module = import_case_module(mock)
    return module.load_case(module.SEEDS[seed_index])


def list_parts(mock):
    return [part for task in load_paper(mock).tasks for part in task.parts]


def generate_problems(mock, seed_index):
    """Return the problems of one case by the last word of their ids, such as "3b"."""
    learner = next(
        name for name in map(str, count()) if get_seed_index(mock, name, 0, None) == seed_index
    )
    problems = {}
    for part in list_parts(mock):
        problem = part.exercise.generate_problem(learner, 0, None)
        problems[part.exercise.id.rpartition("-")[2]] = problem
    return problems


@parametrize_mocks
def test_paper_has_exam_points_and_duration(mock):
    paper, exercises = load_paper(mock), [part.exercise for part in list_parts(mock)]
    assert sum(exercise.points for exercise in exercises) == 70
    assert sum(exercise.points for exercise in exercises if exercise.is_written) >= 56
    assert all(1 <= exercise.points <= 4 for exercise in exercises[:-1])
    assert paper.duration_minutes == 210
    assert "simulated" in paper.introduction and paper.omitted_subjects


@parametrize_mocks
def test_paper_lists_every_exercise_under_its_task_and_letter(mock):
    expected_ids = [
        f"{mock.replace('_', '-')}-{number}{letter}"
        for number, task in enumerate(load_paper(mock).tasks, 1)
        for letter in "abcdef"[: len(task.parts)]
    ]
    assert [part.exercise.id for part in list_parts(mock)] == expected_ids
    assert [exercise.id for exercise in list_exercises(mock)] == expected_ids


@parametrize_mocks
def test_parts_cite_existing_sections_of_the_later_lessons(mock):
    parts = list_parts(mock)
    assert all(part.sections for part in parts)
    sections = [section for part in parts for section in part.sections]
    for section in sections:
        assert section.heading in LESSONS[section.lesson].sections, section
    assert {section.lesson for section in sections} >= {str(number) for number in range(14, 20)}
    assert {part.outcome for part in parts} >= set(Outcome) - {Outcome.OFFSETS_AND_WEIGHTS}


def test_papers_together_cite_lessons_1_to_19():
    parts = [part for mock in MOCK_KEYS for part in list_parts(mock)]
    lessons = {int(section.lesson) for part in parts for section in part.sections}
    assert lessons >= set(range(1, 20))


@parametrize_mocks
def test_case_has_distinct_seeds(mock):
    seeds = import_case_module(mock).SEEDS
    assert len(set(seeds)) == len(seeds) == SEED_COUNT


@parametrize_cases
def test_case_supports_every_statement(mock, seed_index):
    conditions = CONDITIONS[mock](load_case(mock, seed_index))
    assert [statement for statement, is_true in conditions if not is_true] == []


@parametrize_cases
def test_parts_have_complete_answer_keys(mock, seed_index):
    problems = generate_problems(mock, seed_index).values()
    for part, problem in zip(list_parts(mock), problems, strict=True):
        key, texts = problem.answer, [*problem.prompt, *problem.solution]
        assert problem.data and not problem.hints
        assert not any(isinstance(text, str) for text in (problem.prompt, problem.solution))
        if part.exercise.is_written:
            assert isinstance(key, Written) and len(key.rubric) >= 2
            assert sum(line.points for line in key.rubric) == part.exercise.points, part.exercise.id
            assert all(line.points in (0.5, 1) for line in key.rubric)
            assert all(key.weak_answer)
            texts += [*key.rubric, *key.weak_answer]
        else:
            assert isinstance(key, Number) and not key.is_ambiguous(), part.exercise.id
            assert key.diagnose(round(key.expected, key.decimals)) is None
            assert key.wrong_answers
            for wrong in key.wrong_answers:
                assert wrong.mistake and key.diagnose(wrong.value) == wrong
        unformatted_pattern = r"np\.(float|int)64|\bnan\b|\d\.\d*(0{8}|9{8})\d|[${}]"
        assert not re.search(unformatted_pattern, " ".join(texts)), part.exercise.id


@parametrize_mocks
def test_figures_render_with_alt_text(mock):
    problems = generate_problems(mock, list_seed_indices(mock)[0]).values()
    pictures = [problem.figure() for problem in problems if problem.figure]
    assert len(pictures) >= 5
    for picture in pictures:
        assert picture.png.startswith(b"\x89PNG")
        assert len(picture.alt) > 40 and "np." not in picture.alt


def assert_number_answers(problems, expected_answers):
    """Assert that every calculation accepts its independently computed answer."""
    keys = {name: problem.answer for name, problem in problems.items()}
    assert expected_answers.keys() == {name for name in keys if isinstance(keys[name], Number)}
    for name, expected in expected_answers.items():
        assert keys[name].diagnose(float(expected)) is None, (name, expected, keys[name].expected)


def read_printed_numbers(problem, label):
    """Return the numbers in the prompt's row `label`, of R's output or of a Markdown table."""
    lines = "\n".join(problem.prompt).replace("|", " ").replace(",", "").splitlines()
    cells = next(line.split() for line in lines if line.split()[:1] == [label])
    return [float(cell) for cell in cells[1:]]


def read_confusion_outcomes(problem):
    """Return the actual and predicted classes behind the prompt's R table."""
    counts = [*read_printed_numbers(problem, "0"), *read_printed_numbers(problem, "1")]
    return np.repeat([[0, 1, 0, 1], [0, 0, 1, 1]], np.array(counts, dtype=int), axis=1)


def fit_poisson(frame, terms):
    offset = np.log(frame["exposure"])
    return smf.glm(f"claims ~ {terms}", frame, family=sm.families.Poisson(), offset=offset).fit()


@pytest.mark.parametrize("seed_index", list_seed_indices("mock_1"))
def test_frequency_answers_match_independent_calculations(seed_index):
    problems, case = generate_problems("mock_1", seed_index), load_case("mock_1", seed_index)
    fit = fit_poisson(case.training, "stage + size + plan + area")
    dog = pd.DataFrame([{"stage": "senior", "size": "small", "plan": "premium", "area": "city"}])
    larger_fit, reduced_fit = (
        fit_poisson(case.training, f"stage * size + plan + area {channel}")
        for channel in ("+ channel", "")
    )
    _, years, claims = read_printed_numbers(problems["2b"], "rural")
    _, _, measure, std_error, _ = read_printed_numbers(problems["7a"], "min")
    fold_deviances = np.array([read_printed_numbers(problems["8a"], fold) for fold in "12345"])
    expected_answers = {
        "2b": claims / years,
        "4a": fit.predict(dog)[0] * problems["4a"].data["months"] / 12,
        "5b": fit.model.fit(scale="X2").bse["area[T.town]"],
        "6b": reduced_fit.bic_llf - larger_fit.bic_llf,
        "7b": measure + std_error,
        "8a": fold_deviances[:, 2].mean() - fold_deviances[:, 0].mean(),
        "10a": metrics.precision_score(*read_confusion_outcomes(problems["10a"])),
    }
    assert_number_answers(problems, expected_answers)

    fitting_rows, held_out = case.training.drop(case.training.index[::5]), case.training[::5]
    baseline = fit_poisson(fitting_rows, "stage + size + plan + area + channel")
    predicted = baseline.predict(held_out) * held_out["exposure"]
    expected_deviance = metrics.mean_poisson_deviance(held_out["claims"], predicted)
    assert fold_deviances[0, 1] == pytest.approx(expected_deviance, abs=6e-5)


@pytest.mark.parametrize("seed_index", list_seed_indices("mock_2"))
def test_severity_answers_match_independent_calculations(seed_index):
    problems, case = generate_problems("mock_2", seed_index), load_case("mock_2", seed_index)
    numeric_predictors = ["floor_area", "rebuild_value", "sum_insured", "home_age", "delay"]
    formula = f"cost ~ cause + {' + '.join(numeric_predictors)} * basement"
    fit = smf.glm(formula, case.training, family=sm.families.Gamma(sm.families.links.Log())).fit()
    home = case.training[:1].assign(basement="yes")
    early_prediction, late_prediction = (
        fit.predict(home.assign(delay=n))[0] for n in (0, problems["4a"].data["days"])
    )
    strata = np.array([read_printed_numbers(problems["1c"], row) for row in ("House", "Apartment")])
    _, _, mean, std_error, _ = min(
        (read_printed_numbers(problems["6a"], row) for row in "ABCDEF"), key=lambda row: row[2]
    )
    components = PCA(2).fit(scale(case.training[numeric_predictors]))
    complexity_table = problems["8a"].data
    threshold = (
        min(complexity_table["xerror"])
        + complexity_table["xstd"][np.argmin(complexity_table["xerror"])]
    )
    claims = 1000 * np.array([read_printed_numbers(problems["9a"], row) for row in "1234"])
    crew_data = problems["9c"].data
    expected_answers = {
        "1c": np.average(strata[:, 2], weights=strata[:, 0]),
        "4a": late_prediction / early_prediction,
        "6a": mean + std_error,
        "7a": components.explained_variance_ratio_.sum(),
        "8a": complexity_table["nsplit"][
            np.argmax(np.array(complexity_table["xerror"]) <= threshold)
        ]
        + 1,
        "9a": metrics.root_mean_squared_error(*claims.T),
        # The root of the expected gain, which is linear in the probability.
        "9c": np.interp(0, [-crew_data["cost"], crew_data["saving"]], [0, 1]),
    }
    assert_number_answers(problems, expected_answers)


@pytest.mark.parametrize("seed_index", list_seed_indices("mock_3"))
def test_dispute_answers_match_independent_calculations(seed_index):
    problems, case = generate_problems("mock_3", seed_index), load_case("mock_3", seed_index)
    formula = "disputed ~ injury + work + program + np.log(lag) + tenure + wage"
    fit = smf.logit(formula, case.training).fit(disp=False)
    worker = {name: problems["4a"].data[name] for name in ("lag", "tenure", "wage")}
    claim = pd.DataFrame([{"injury": "back", "work": "manual", "program": "no", **worker}])
    call_data, oversampling_data = problems["7d"].data, problems["8b"].data
    gain_if_disputed = call_data["success_rate"] * call_data["dispute_cost"] - call_data["cost"]
    expected_answers = {
        "4a": fit.predict(claim)[0],
        "4c": np.exp(fit.conf_int().loc["program[T.yes]", 1]),
        "6a": read_printed_numbers(problems["6a"], "min")[2] / 2,
        "7b": metrics.recall_score(*read_confusion_outcomes(problems["7b"])),
        "7d": np.interp(0, [-call_data["cost"], gain_if_disputed], [0, 1]),
        "8b": expit(
            logit(oversampling_data["probability"]) - np.log(oversampling_data["copy_count"])
        ),
    }
    assert_number_answers(problems, expected_answers)


def get_pin_path(mock):
    return Path(__file__).with_name("pinned") / f"{mock}.json"


def read_pinned_draws(mock):
    path = get_pin_path(mock)
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


def compute_draws(mock):
    draws = {}
    for exercise in load_all_versions(mock):
        problems = [exercise.generate_problem(*arguments) for arguments in SEED_ARGUMENTS]
        draws[f"{exercise.id} version {exercise.version}"] = serialize_drawn_values(
            [[problem.data, problem.answer.expected] for problem in problems]
        )
    return draws


@parametrize_mocks
def test_draws_match_pinned_values(mock):
    expected, actual = read_pinned_draws(mock), compute_draws(mock)
    assert expected.keys() == actual.keys()
    assert [
        name for name in expected if not are_same_drawn_values(expected[name], actual[name])
    ] == []


if __name__ == "__main__":
    for key in MOCK_KEYS:
        lines = [
            f"{json.dumps(name)}: {json.dumps(sample)}"
            for name, sample in (compute_draws(key) | read_pinned_draws(key)).items()
        ]
        get_pin_path(key).write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
