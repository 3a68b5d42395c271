"""Attempts and mastery across reruns, restarts, drills and changes of id."""

import math
import os
import tempfile
from collections import Counter
from contextlib import chdir
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

import helpers as h
from helpers.practice import progress_log
from helpers.practice.mastery import find_mastered_exercises

NUMBER_ID, CHOICE_ID, WORKED_ID = "rmse-by-hand", "metric-for-the-job", "rmse-two-claims"


def restart_kernel():
    progress_log._get_log.cache_clear()
    progress_log._get_log_file_name.cache_clear()


def get_text(outputs):
    return " ".join(output.data["text/plain"] for output in outputs)


def count_mastered():
    return h.progress().table["mastered"].sum()


@pytest.mark.parametrize("exercise_id", [NUMBER_ID, CHOICE_ID, WORKED_ID])
@pytest.mark.parametrize(
    "redraw_cell_position", ["deleted", "above the answer", "below the answer"]
)
def test_run_all_keeps_correct_answer(
    course_directory, run_cell, exercise_id, redraw_cell_position
):
    question_cell = (f"import helpers as h\nq = h.exercise({exercise_id!r}, 'a17')", "question")
    redraw_cell = ("q = q.another()", "another")
    run_cell(*question_cell), run_cell(*redraw_cell)
    answer_cell = (f"q.check({h.exercise(exercise_id, 'a17').answer!r})", "answer")
    assert "Correct" in get_text(run_cell(*answer_cell))
    cells = {
        "deleted": [question_cell, answer_cell],
        "above the answer": [question_cell, redraw_cell, answer_cell],
        "below the answer": [question_cell, answer_cell, redraw_cell],
    }[redraw_cell_position]
    for _ in range(3):
        restart_kernel()
        assert "Correct" in " ".join(get_text(run_cell(*cell)) for cell in cells)
        assert count_mastered() == 1 and h.progress().mistakes.empty


def test_run_all_keeps_unanswered_variant(course_directory, run_cell):
    def run_all():
        run_cell(f"import helpers as h\nq = h.exercise({NUMBER_ID!r})", "question")
        return get_text(run_cell("q = q.another()\nq", "another"))

    prompt = run_all()
    restart_kernel()
    assert run_all() == prompt
    assert get_text(run_cell("q = q.another()\nq", "another")) != prompt


def test_second_check_of_earlier_answer_grades_new_variant(course_directory):
    question = h.exercise(NUMBER_ID)
    earlier_answer = question.answer
    question.check(earlier_answer)
    question = question.another()
    assert question.check(earlier_answer).correct and count_mastered() == 1
    assert not question.check(earlier_answer).correct and count_mastered() == 0


def test_another_says_when_no_variant_is_left(course_directory, run_cell):
    run_cell("import helpers as h\nq = h.exercise('assess-best-of-eight')")  # one text, reordered
    order_count = math.factorial(len(h.exercise("assess-best-of-eight").options))
    texts = [get_text(run_cell("q = q.another()\nq")) for _ in range(order_count)]
    new_prompts = [text for text in texts if "is a repeat" not in text]
    assert order_count / 2 < len(set(new_prompts)) == len(new_prompts) < order_count


def test_explicit_attempt_ignores_progress(course_directory):
    h.exercise(NUMBER_ID).another()
    assert (h.exercise(NUMBER_ID).attempt, h.exercise(NUMBER_ID, attempt=0).attempt) == (1, 0)
    assert h.exercise(NUMBER_ID, assignment="quiz").attempt == 0


class MasteryModel:
    """The documented definition, kept without the log."""

    def __init__(self):
        self.checked_keys, self.revealed_keys, self.served_keys, self.mastered_ids = (
            set(),
            set(),
            set(),
            set(),
        )

    def list_keys(self, question):
        keys = {(question.exercise.id, question.prompt, question.answer)}
        if question.source == "notebook":
            keys.add((question.exercise.id, question.attempt))
        return keys

    def serve(self, question):
        problem = (question.exercise.id, question.prompt, question.answer)
        assert problem not in self.served_keys | self.checked_keys | self.revealed_keys
        self.served_keys.add(problem)

    def reveal(self, question):
        self.revealed_keys |= self.list_keys(question)

    def check(self, question, is_correct):
        keys = self.list_keys(question)
        if not keys & self.checked_keys:
            self.mastered_ids.discard(question.exercise.id)
            if is_correct and not keys & self.revealed_keys:
                self.mastered_ids.add(question.exercise.id)
        self.checked_keys |= keys


def choose_answer(question, is_correct):
    return question.answer if is_correct else next(iter(question.mistakes.values()))


def test_mastery_equals_its_definition(run_cell, tmp_path):
    exercise_ids = st.sampled_from([NUMBER_ID, CHOICE_ID, WORKED_ID])
    rule_counts = Counter()

    class LearnerMachine(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            os.chdir(tempfile.mkdtemp(dir=tmp_path))
            Path(".shrinklab").mkdir()
            self.model, self.learner = MasteryModel(), "a17"
            self.questions, self.answer_cells = {}, {}
            self.run_question_cells()

        def run_question_cells(self):
            for exercise_id in (NUMBER_ID, CHOICE_ID, WORKED_ID):
                self.questions[exercise_id] = h.exercise(exercise_id, self.learner)

        @rule(exercise_id=exercise_ids, is_correct=st.booleans())
        def check(self, exercise_id, is_correct):
            question = self.questions[exercise_id]
            answer = self.answer_cells[exercise_id] = choose_answer(question, is_correct)
            question.check(answer)  # If it equals the earlier answer, the notice asks for a rerun.
            assert question.check(answer).correct == is_correct
            self.model.check(question, is_correct)

        @rule(exercise_id=exercise_ids)
        def draw_another(self, exercise_id):
            self.questions[exercise_id] = self.questions[exercise_id].another()
            self.model.serve(self.questions[exercise_id])

        @rule(exercise_id=exercise_ids)
        def open_solution(self, exercise_id):
            self.questions[exercise_id].solution()
            self.model.reveal(self.questions[exercise_id])

        @rule(
            lesson=st.sampled_from([1, 2]), is_correct=st.booleans(), opens_solution=st.booleans()
        )
        def answer_drill(self, lesson, is_correct, opens_solution):
            drill = h.practice.drill(lesson, self.learner)
            self.model.serve(drill.question)
            if opens_solution:
                drill.buttons["Solution"].click()
                self.model.reveal(drill.question)
            answer = choose_answer(drill.question, is_correct)
            drill.answer_box.value = str(answer).replace("'", "").strip("(),")
            drill.buttons["Check"].click()
            self.model.check(drill.question, is_correct)

        @rule(learner=st.sampled_from([None, None, "a17", "b22", "c3"]))
        def restart_and_run_all(self, learner):
            attempts = {key: question.attempt for key, question in self.questions.items()}
            mistakes = h.progress().mistakes
            self.learner = learner or self.learner
            restart_kernel()
            self.run_question_cells()
            for exercise_id, answer in self.answer_cells.items():
                # A copy, since the learner's next check is a first run of an edited cell.
                h.exercise(exercise_id, self.learner).check(answer)
            assert {key: question.attempt for key, question in self.questions.items()} == attempts
            assert h.progress().mistakes.equals(mistakes)
            rule_counts["rerun with answers"] += bool(self.answer_cells)

        @invariant()
        def mastery_equals_model(self):
            entries = progress_log.get_current_log().read_entries()
            assert find_mastered_exercises(entries) == self.model.mastered_ids

        def teardown(self):
            assert count_mastered() == len(self.model.mastered_ids)
            rule_counts["ended with mastery"] += bool(self.model.mastered_ids)

    run_cell("pass")  # A change of id is recognized only in a notebook.
    example_count = int(os.environ.get("SHRINKLAB_LEARNERS", 15))
    options = settings(
        max_examples=example_count, stateful_step_count=30, derandomize=True, deadline=None
    )
    with chdir(tmp_path):
        run_state_machine_as_test(LearnerMachine, settings=options)
    assert min(rule_counts.values()) > 2


def test_change_of_id_does_not_raise_mastery_for_computed_answer(course_directory, run_cell):
    source = "import helpers as h\nq = h.exercise('rmse-by-hand', {!r})\n{}q.check(q.answer)"
    run_cell(source.format("a17", "q.check(0)\n"))
    run_cell(source.format("b22", ""))
    assert count_mastered() == 0
