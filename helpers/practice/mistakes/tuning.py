"""Mistakes in cross-validating a grid and choosing from it: lessons 05 and 06."""

from . import Mistake

SCORED_ON_FITTING_ROWS = Mistake(
    "scored-on-own-rows",
    "lost track of which rows a fit had seen",
    "05",
    "Every row is held out once",
)
COMMON_FOLDS = Mistake(
    "folds-not-shared",
    "lost track of whether the folds were shared",
    "05",
    "Common folds for every alpha",
)
GIVEN_FOLDS_IGNORED = Mistake(
    "given-folds-ignored",
    "used the default folds and not those given",
    "05",
    "Common folds for every alpha",
)
LAMBDA_ACROSS_ALPHAS = Mistake(
    "lambda-across-alphas",
    "misjudged how λ carries from one α to another",
    "05",
    "A lambda path for each alpha",
)
SINGLE_PATH = Mistake(
    "one-path-for-the-grid",
    "counted one λ path for the whole grid",
    "05",
    "A lambda path for each alpha",
)
ALPHA_RANKING = Mistake(
    "alpha-ranking-misread",
    "misread how a script ranks the α values",
    "05",
    "A lambda path for each alpha",
)
MEANS_ONLY = Mistake(
    "fold-losses-not-kept",
    "kept the means and not the fold losses",
    "05",
    "Keeping the fold losses",
)
BEST_FOLD = Mistake(
    "single-best-fold", "judged a candidate by its best fold", "05", "Keeping the fold losses"
)
MOST_WINS = Mistake(
    "wins-for-mean", "chose by folds won and not by the mean", "05", "Keeping the fold losses"
)
SD_FOR_SE = Mistake(
    "sd-for-se",
    "gave a standard deviation for a standard error",
    "05",
    "The mean and its standard error",
)
SE_DIVISOR = Mistake(
    "se-divisor",
    "used a wrong divisor in a standard error",
    "05",
    "The mean and its standard error",
)
VARIANCE_FOR_SE = Mistake(
    "variance-for-se", "left a standard error squared", "05", "The mean and its standard error"
)
FOLDS_SUMMED = Mistake(
    "folds-summed",
    "added over the folds and didn't average",
    "05",
    "The mean and its standard error",
)
FOLD_COUNT = Mistake(
    "more-folds-more-data", "expected too much of more folds", "05", "Choosing the number of folds"
)

WRONG_SE = Mistake(
    "wrong-candidates-se",
    "used another candidate's standard error",
    "06",
    "The minimum and the threshold",
)
THRESHOLD_ON_WRONG_SIDE = Mistake(
    "threshold-on-wrong-side",
    "put the threshold on the wrong side of the best score",
    "06",
    "The minimum and the threshold",
)
THRESHOLD_AS_CHOICE_SCORE = Mistake(
    "choice-score-for-threshold",
    "gave the chosen model's score for the one-SE threshold",
    "06",
    "The minimum and the threshold",
)
TWO_SES = Mistake(
    "two-standard-errors", "allowed two standard errors", "06", "The minimum and the threshold"
)
ELIGIBILITY = Mistake(
    "eligibility", "misjudged which candidates are eligible", "06", "The minimum and the threshold"
)
AUC_AS_LOSS = Mistake(
    "auc-as-loss", "took the lowest AUC for the best", "06", "The minimum and the threshold"
)
MINIMUM_FOR_CHOICE = Mistake(
    "minimum-for-one-se",
    "mixed up the minimum and the one-SE choice",
    "06",
    "Two lambdas within one alpha",
)
SMALLEST_LAMBDA = Mistake(
    "smallest-lambda",
    "took the smallest eligible λ for the largest",
    "06",
    "Two lambdas within one alpha",
)
THRESHOLD_PER_ALPHA = Mistake(
    "threshold-for-each-alpha",
    "gave each α its own threshold",
    "06",
    "One threshold across the grid",
)
WRONG_PREFERENCE = Mistake(
    "wrong-preference", "applied the wrong meaning of simpler", "06", "Declare what simpler means"
)
LATE_PREFERENCE = Mistake(
    "preference-after-results",
    "let the results decide what simpler means",
    "06",
    "Declare what simpler means",
)
SUMMARY_TABLE = Mistake(
    "summary-for-grid",
    "misjudged what a summary table can settle",
    "06",
    "A summary table is too little",
)
CLOSE_AS_EQUIVALENT = Mistake(
    "close-as-equivalent",
    "took close scores for proof of equal accuracy",
    "06",
    "A convention and not a proof",
)
