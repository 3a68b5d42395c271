"""The explorer of the bias from selecting a model on the test set."""

import numpy as np

from ...core.formatting import format_significant
from ...experiments import POPULATION_ROWS, CandidatePool
from ..axes import compute_limits, set_log_scale
from ..marks import line
from ..style import BLUE, GREEN, GREY, ORANGE, canvas, styled
from .parts import Explorer, Slider

CANDIDATE_COUNTS = [1, 2, 4, 8, 16, 32, 64]
TEST_SIZES = [4, 20, 100, 200, 1000]
DISPLAYED_TEST_SET_COUNT = 20
WINNER_COLUMNS = ["winner: test score", "winner: true error"]


@styled
def test_set(seed: int = 1) -> Explorer:
    """Try more candidates on a test set, and compare the winner's score with its true error.

    Parameters
    ----------
    seed : int, default 1
        The seed of the simulated policies and test sets.

    Returns
    -------
    Explorer
        It has the controls "candidates", "test_rows" and "draw", which selects the test set shown.
    """
    view = SelectionBiasView(CandidatePool.simulate(max(CANDIDATE_COUNTS), seed))
    return Explorer(
        "Candidates tried on the test set",
        view.figure,
        view.update,
        moving=view.animated_artists,
        controls={
            "candidates": Slider("Candidates tried", CANDIDATE_COUNTS, initial_value=8),
            "test_rows": Slider("Test policies", TEST_SIZES, initial_value=200),
            "draw": Slider("Which test set", range(1, DISPLAYED_TEST_SET_COUNT + 1)),
        },
        scene="test_rows",
    )


class SelectionBiasView:
    """The candidates' scores on one test set, beside the winner's mean over many."""

    def __init__(self, pool: CandidatePool) -> None:
        self.true_errors = pool.true_errors
        self.winner_means, self.relative_scores = {}, {}
        for size in TEST_SIZES:
            # This many test sets use every policy equally often.
            scores = pool.draw_test_scores(size, max(1000, POPULATION_ROWS // size))
            results = [pool.tabulate_results(scores[:, :count]) for count in CANDIDATE_COUNTS]
            self.winner_means[size] = np.array([table[WINNER_COLUMNS].mean() for table in results])
            self.relative_scores[size] = (scores - scores[:, :1])[:DISPLAYED_TEST_SET_COUNT]

        self.figure, axes = canvas(2, height=320)
        for ax in axes:
            ax.set_xlim(0.85, 75)
            set_log_scale(ax)
            ax.set_xticks(CANDIDATE_COUNTS)
        self.sample_ax, self.mean_ax = sample_ax, mean_ax = axes
        sample_ax.set(xlabel="Candidate", ylabel="MSE minus candidate 1's", title="One test set")
        sample_ax.axhline(0, color=GREY, lw=1)
        self.score_markers = line(sample_ax, "o", color=BLUE, ms=4.5, label="Test score")
        self.error_markers = line(sample_ax, "_", color=GREEN, mew=2, label="True error")
        self.winner_marker = line(
            sample_ax, "o", color="none", mec=ORANGE, mew=2, ms=12, label="Winner"
        )
        mean_ax.set(xlabel="Candidates tried", ylabel="MSE ($000, squared)")
        mean_ax.yaxis.set_major_formatter("{x:.1f}")  # the same label width in every scene
        mean_ax.set_title("The winner, averaged over many test sets")
        self.mean_score_line = line(mean_ax, "s--", color=ORANGE, ms=5, label="Winner's test score")
        self.mean_error_line = line(mean_ax, "^-", color=GREEN, label="Winner's true error")
        self.animated_artists = [
            self.score_markers,
            self.error_markers,
            self.winner_marker,
            self.mean_score_line,
            self.mean_error_line,
        ]

    def update(self, candidates: int, test_rows: int, draw: int) -> str:
        relative_errors = self.true_errors - self.true_errors[0]
        self.sample_ax.set_ylim(compute_limits(self.relative_scores[test_rows], relative_errors))
        self.mean_ax.set_ylim(compute_limits(self.winner_means[test_rows], margin=0.1))
        candidate_numbers = np.arange(1, candidates + 1)
        scores = self.relative_scores[test_rows][draw - 1, :candidates]
        winner_number = scores.argmin() + 1
        self.score_markers.set_data(candidate_numbers, scores)
        self.error_markers.set_data(candidate_numbers, relative_errors[:candidates])
        self.winner_marker.set_data([winner_number], [scores.min()])
        end = CANDIDATE_COUNTS.index(candidates) + 1
        means = self.winner_means[test_rows][:end]
        self.mean_score_line.set_data(CANDIDATE_COUNTS[:end], means[:, 0])
        self.mean_error_line.set_data(CANDIDATE_COUNTS[:end], means[:, 1])
        score, error = means[-1]
        if candidates == 1:
            return (
                "With one candidate, the test set chooses nothing. Over many test sets of "
                f"{test_rows:,} policies, its score averages {score:.2f}, which is its true error."
            )
        return (
            f"On this test set, candidate {winner_number} wins. Over many test sets of "
            f"{test_rows:,} policies, the best of {candidates} scores {score:.2f} on average, but "
            f"its true error is {error:.2f}: the score is "
            f"{format_significant(100 * (1 - score / error), 2)}% too low. Candidate 1, chosen "
            f"beforehand, has a true error of {self.true_errors[0]:.2f}."
        )
