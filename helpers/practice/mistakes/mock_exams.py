"""Mistakes that only the mock exams diagnose."""

from . import Mistake

SUCCESS_RATE_IGNORED = Mistake(
    "success-rate-ignored",
    "set a cutoff as if the action always worked",
    "04",
    "A cutoff is a choice too",
)
