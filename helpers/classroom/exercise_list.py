"""The list of exercises that an instructor can assign."""

from ..practice import LESSONS_AND_EXAMS, MOCK_KEYS, get_lesson_key, get_paper, list_exercises


def format_exercise_list(lessons: list[str]) -> str:
    """List each exercise's id, kind, default points and title, by lesson.

    Parameters
    ----------
    lessons : list of str
        Lesson numbers or exam names. An empty list selects all of them.

    Returns
    -------
    str
        A heading for each lesson, and a line for each exercise.
    """
    sections = []
    for lesson in map(get_lesson_key, lessons) if lessons else (*LESSONS_AND_EXAMS, *MOCK_KEYS):
        lines = [
            f"  {exercise.id:<36} {exercise.kind:<9} {exercise.points:>2} pt  {exercise.title}"
            for exercise in list_exercises(lesson)
        ]
        title = get_paper(lesson).title if lesson in MOCK_KEYS else LESSONS_AND_EXAMS[lesson].title
        sections.append("\n".join([f"{lesson}  {title}", *lines]))
    return "\n\n".join(sections)
