"""Mistakes about defining a problem and exploring its data: lesson 19."""

from . import Mistake

QUESTION_KIND = Mistake(
    "question-kind",
    "mixed up descriptive, predictive and prescriptive questions",
    "19",
    "Three kinds of question",
)
TARGET_LEAKAGE = Mistake(
    "target-leakage-missed",
    "missed target leakage",
    "19",
    "The target variable and target leakage",
)
LEAKAGE_IMAGINED = Mistake(
    "target-leakage-imagined",
    "took a field that is known in time for target leakage",
    "19",
    "The target variable and target leakage",
)
GRANULARITY = Mistake(
    "wrong-granularity",
    "mixed up a figure per claim and a figure per policy",
    "19",
    "Granularity and time frame",
)
CLAIM_FREE_DROPPED = Mistake(
    "claim-free-policies-dropped",
    "lost the policies that had no claim",
    "19",
    "Granularity and time frame",
)
OBSERVATION_WINDOW = Mistake(
    "observation-window",
    "misjudged which rows have been observed for long enough",
    "19",
    "Granularity and time frame",
)
SAMPLING_WEIGHTS = Mistake(
    "sampling-weights", "didn't weight a sample back to its population", "19", "Sampling"
)
BOX_PLOT_FENCE = Mistake(
    "box-plot-fence", "misplaced the end of a box plot's whisker", "19", "One variable at a time"
)
GRAPH_CHOICE = Mistake(
    "unsuited-graph",
    "chose a graph that doesn't suit the variables",
    "19",
    "Two variables at a time",
)
MIX_IGNORED = Mistake(
    "mix-ignored",
    "lost track of the mix behind a one-way average",
    "19",
    "Two variables at a time",
)
PROXY_EFFECT = Mistake(
    "proxy-effect",
    "misjudged how much of a removed variable a proxy carries",
    "19",
    "Variables that may not be used",
)
