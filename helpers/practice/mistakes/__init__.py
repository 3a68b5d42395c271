"""The mistakes that exercises diagnose. Every module here is discovered, and covers one topic."""

import pkgutil
from functools import cache
from importlib import import_module

from ..lessons import Section


class Mistake:
    """A misconception or calculation error, with the lesson section that corrects it.

    Progress and the class page count mistakes by name, and show the title and the section. Reuse
    a mistake only for a wrong answer of which both are true.

    Parameters
    ----------
    name : str
        A unique id. Progress files store it, so a released name is never changed or removed.
    title : str
        Completes the sentence "The learner ...".
    lesson : str
        The two-digit number of the lesson.
    heading : str
        The text of a second-level heading in that lesson's notebook.

    Attributes
    ----------
    section : Section
        The lesson and the heading.
    """

    def __init__(self, name: str, title: str, lesson: str, heading: str) -> None:
        self.name = name
        self.title = title
        self.section = Section(lesson, heading)

    def __repr__(self) -> str:
        return f"<{self.name}: {self.title}>"


@cache
def all_mistakes() -> dict[str, Mistake]:
    """Return every mistake that the exercises can diagnose.

    Returns
    -------
    dict of str to Mistake
        The mistakes by name. Each has a `title` and a `section`.
    """
    mistakes_by_name: dict[str, Mistake] = {}
    for module in pkgutil.iter_modules(__path__):
        for member in vars(import_module(f"{__name__}.{module.name}")).values():
            if not isinstance(member, Mistake):
                continue
            if mistakes_by_name.setdefault(member.name, member) is not member:
                raise RuntimeError(f"Two mistakes are named {member.name!r}.")
    return mistakes_by_name
