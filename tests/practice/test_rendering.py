"""HTML for verdicts."""

import helpers as h
from helpers.practice.rendering import render_verdict


def test_render_verdict_escapes_learner_text():
    verdict = h.exercise("rmse-two-claims").check("<img src=x>")
    assert "<img" in verdict.feedback and "<img" not in render_verdict(verdict)
