"""Problems that insert one of several flaws into a correct script, and ask which it is."""

from collections.abc import Sequence
from typing import NamedTuple

from ..answers import Choice, Wrong
from ..catalog import Problem
from ..draws import Draw
from ..markdown import format_code
from ..mistakes import Mistake


class Flaw(NamedTuple):
    """One flaw that a script can be given.

    Parameters
    ----------
    mistake : Mistake
        The mistake of a learner who chooses this flaw when the script does not have it.
    option_text : str
        The option that describes the flaw.
    correct_code : str
        A substring of the correct script.
    flawed_code : str
        The replacement for `correct_code`.
    feedback : str
        The feedback that goes with `mistake`.
    explanation : str
        The flaw's consequence, shown in the solution and after a correct answer.
    """

    mistake: Mistake
    option_text: str
    correct_code: str
    flawed_code: str
    feedback: str
    explanation: str


def generate_flaw_problem(
    draw: Draw,
    introduction: str,
    script: str,
    flaws: Sequence[Flaw],
    hints: Sequence[str],
    language: str = "r",
) -> Problem:
    """Insert a random one of `flaws` into `script`, and offer all of them as options."""
    inserted_flaw = draw.choice(flaws)
    flawed_script = script.replace(inserted_flaw.correct_code, inserted_flaw.flawed_code)
    code_block = format_code(flawed_script, language)
    wrong_answers = [
        Wrong(flaw.mistake, flaw.option_text, flaw.feedback)
        for flaw in flaws
        if flaw is not inserted_flaw
    ]
    return Problem(
        prompt=[introduction, code_block, "What is wrong with it?"],
        data={"script": code_block},
        answer=Choice(draw, inserted_flaw.option_text, wrong_answers),
        takeaway=inserted_flaw.explanation,
        hints=hints,
        solution=[inserted_flaw.explanation, "The repaired script:", format_code(script, language)],
    )
