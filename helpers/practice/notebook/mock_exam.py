"""The entry point of the mock exams."""

lazy from IPython.display import display

from ...core.validation import check_choice
from ..exams.sitting import Sitting, create_sitting
from ..exams.storage import SittingStore
from ..learners import DEFAULT_LEARNER, WEBSITE_LEARNER, normalize_learner_id
from ..lessons import MOCK_KEYS
from ..progress_log import find_course_directory
lazy from .exam_widget import ExamWidget


class MockExam(Sitting):
    """A sitting from `h.start_exam`. A notebook displays its paper, answer boxes and clock."""

    def _ipython_display_(self) -> None:
        display(ExamWidget(self))


def start_exam(name: str, learner: str | int = DEFAULT_LEARNER) -> MockExam:
    """Start a timed mock exam, or resume your latest sitting of it.

    Every edit is saved in the course folder or, outside one, in ``shrinklab-sittings`` in the
    working directory. The clock stops while the exam is paused or closed. When time is up, it
    counts on and you can still submit.

    Parameters
    ----------
    name : {"mock_1", "mock_2", "mock_3"}
        The exam.
    learner : str or int, default "your-id"
        Your id, which seeds the numbers.

    Returns
    -------
    MockExam
        End a cell with it to display the exam.
    """
    exam_key, learner_id = check_choice(name, MOCK_KEYS, "name"), normalize_learner_id(learner)
    store = SittingStore(find_course_directory())
    sittings = [
        sitting
        for sitting in store.read_all()
        if sitting.exam == exam_key and sitting.learner in (learner_id, WEBSITE_LEARNER)
    ]
    state = sittings[-1] if sittings else create_sitting(exam_key, learner_id, store)
    return MockExam(state, store)
