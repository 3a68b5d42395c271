"""Mistakes in comparing a penalized model with its baseline: lessons 07 and 08."""

from . import Mistake

UNMATCHED_BASELINE = Mistake(
    "unmatched-baseline",
    "let the baseline differ by more than the penalty",
    "07",
    "The matched baseline",
)
WEAK_BASELINE = Mistake(
    "straw-man", "chose a baseline that is easy to beat", "07", "The matched baseline"
)
HARMLESS_DIFFERENCE = Mistake(
    "harmless-difference", "called a harmless difference unfair", "07", "The matched baseline"
)
REVERSED_DIFFERENCE = Mistake(
    "reversed-difference", "subtracted the wrong way round", "07", "Differences fold by fold"
)
ABSOLUTE_DIFFERENCES = Mistake(
    "absolute-differences", "dropped the differences' signs", "07", "Differences fold by fold"
)
MEAN_FOR_FOLD = Mistake(
    "mean-for-every-fold",
    "took the mean difference for a single fold's",
    "07",
    "Differences fold by fold",
)
LOSSES_AS_WINS = Mistake(
    "losses-as-wins", "counted the folds that the other model won", "07", "Differences fold by fold"
)
TIE_AS_WIN = Mistake("tie-as-win", "counted a tied fold as a win", "07", "Differences fold by fold")
DIFFERENCE_TOTAL = Mistake(
    "total-of-differences",
    "misjudged what the fold differences add up to",
    "07",
    "Differences fold by fold",
)
PAIRING_IGNORED = Mistake(
    "pairing-ignored", "ignored the pairing of the folds", "07", "Why pairing helps"
)
STANDARD_ERRORS_ADDED = Mistake(
    "standard-errors-added", "added or subtracted standard errors", "07", "Why pairing helps"
)
FOLD_VARIATION = Mistake(
    "fold-variation-missed",
    "missed that the folds differ more than the models do",
    "07",
    "Why pairing helps",
)
UNWEIGHTED_FOLDS = Mistake(
    "unweighted-folds", "gave unequal folds an equal say", "07", "Unequal folds"
)
TUNING_NOT_NESTED = Mistake(
    "tuning-not-nested",
    "missed that tuning had seen the scored rows",
    "07",
    "Tuning inside the resampling",
)
FOLD_CONSISTENCY = Mistake(
    "fold-pattern-misread",
    "misread how consistent the folds are",
    "07",
    "What the evidence supports",
)
WINS_AS_SIGNIFICANCE = Mistake(
    "folds-as-significance",
    "took fold wins for a significance test",
    "07",
    "What the evidence supports",
)
SCORE_AS_BUSINESS_VALUE = Mistake(
    "score-as-business-value", "read business value off a score", "07", "What the evidence supports"
)
SCORE_AS_CAUSE = Mistake(
    "score-as-cause", "read causes off a score", "07", "What the evidence supports"
)
SCORE_AS_GUARANTEE = Mistake(
    "score-as-promise",
    "took a score for a promise about the future",
    "07",
    "What the evidence supports",
)

TRAINING_AGAINST_HELD_OUT = Mistake(
    "training-against-held-out",
    "compared a training score with a held-out one",
    "08",
    "Training scores against validation scores",
)
MISMATCHED_ROWS = Mistake(
    "other-rows",
    "lost track of which rows each model was scored on",
    "08",
    "The same rows and the same folds",
)
MISMATCHED_FOLDS = Mistake(
    "other-folds",
    "missed that two models were scored on different folds",
    "08",
    "The same rows and the same folds",
)
MISMATCHED_WEIGHTS = Mistake(
    "other-weights",
    "lost track of how each score was weighted",
    "08",
    "Scoring both models the same way",
)
MISMATCHED_OFFSET = Mistake(
    "other-offset", "lost track of each model's offset", "08", "Scoring both models the same way"
)
MISMATCHED_METRIC = Mistake(
    "other-metric", "lost track of each score's metric", "08", "Scoring both models the same way"
)
MISMATCHED_SCALE = Mistake(
    "other-scale", "compared scores on different scales", "08", "Scoring both models the same way"
)
SHARED_SETTING = Mistake(
    "shared-setting-suspected",
    "called unfair a setting that both models share",
    "08",
    "Scoring both models the same way",
)
POWER_OF_TEN = Mistake(
    "power-of-ten-for-exp",
    "undid a natural logarithm with a power of 10",
    "08",
    "Scoring both models the same way",
)
ABSENT_LEVEL = Mistake(
    "absent-level",
    "misjudged which rows an absent level affects",
    "08",
    "A level absent from a fold",
)
THIN_BY_OBSERVED = Mistake(
    "thin-by-observed-events",
    "judged whether a level is thin by its own claims",
    "08",
    "A level absent from a fold",
)
THIN_BY_ROWS = Mistake(
    "thin-by-rows",
    "judged whether a level is thin by its rows and not its exposure",
    "08",
    "A level absent from a fold",
)
SEPARATION_MISREAD = Mistake(
    "separation-misread", "missed or misread separation", "08", "Separation and failure to converge"
)
SEPARATION_OVERSTATED = Mistake(
    "separation-overstated",
    "thought that one level without events spoils every coefficient",
    "08",
    "Separation and failure to converge",
)
CONVERGENCE_TRUSTED = Mistake(
    "converged-as-sound",
    "trusted a fit that has no finite estimate",
    "08",
    "Separation and failure to converge",
)
FAILURE_AS_ZERO = Mistake(
    "failure-as-zero", "scored a failed baseline as zero", "08", "Reporting a failed baseline"
)
FAILURE_AS_WIN = Mistake(
    "failure-as-win", "counted a failed baseline as a win", "08", "Reporting a failed baseline"
)
FAILURE_HIDDEN = Mistake(
    "failure-hidden",
    "left out a fold, rows or a predictor to hide a failure",
    "08",
    "Reporting a failed baseline",
)
SUCCESSES_FOR_FAILURES = Mistake(
    "successes-for-failures",
    "counted the fits that succeeded, not those that failed",
    "08",
    "Reporting a failed baseline",
)
