"""Mistakes with trees, ensembles and principal components: lesson 18."""

from . import Mistake

IMPURITIES_UNWEIGHTED = Mistake(
    "impurities-unweighted",
    "combined two nodes' impurities without weighting by their rows",
    "18",
    "How a tree splits",
)
IMPURITY_FOR_DECREASE = Mistake(
    "impurity-for-decrease",
    "gave the impurity after a split instead of its decrease",
    "18",
    "How a tree splits",
)
GINI_ONE_CLASS = Mistake(
    "gini-one-class", "left one class out of the Gini index", "18", "How a tree splits"
)
TREE_BRANCH_MISREAD = Mistake(
    "tree-branch-misread", "followed the wrong branch of a tree", "18", "Reading a tree"
)
TREE_LEAF_NOT_REACHED = Mistake(
    "tree-leaf-not-reached", "predicted from a node that is not a leaf", "18", "Reading a tree"
)
PRUNED_BY_TRAINING_ERROR = Mistake(
    "pruned-by-training-error",
    "chose a tree's size by its training error",
    "18",
    "Pruning and the complexity table",
)
SPLITS_FOR_LEAVES = Mistake(
    "splits-for-leaves",
    "counted a tree's splits instead of its leaves",
    "18",
    "Pruning and the complexity table",
)
PRUNING_RULES_CONFUSED = Mistake(
    "pruning-rules-confused",
    "confused the minimum and one-SE rows of a complexity table",
    "18",
    "Pruning and the complexity table",
)
LEARNING_RATE_MISAPPLIED = Mistake(
    "learning-rate-misapplied", "misapplied boosting's learning rate", "18", "Forests and boosting"
)
BOOSTED_TREES_AVERAGED = Mistake(
    "boosted-trees-averaged",
    "averaged boosted trees instead of adding them",
    "18",
    "Forests and boosting",
)
TREE_HYPERPARAMETER_REVERSED = Mistake(
    "tree-hyperparameter-reversed",
    "misjudged what a tree model's hyperparameter does to variance",
    "18",
    "Forests and boosting",
)
COMPONENT_SD_FOR_VARIANCE = Mistake(
    "component-sd-for-variance",
    "used the components' standard deviations instead of their variances",
    "18",
    "Principal components regression",
)
COMPONENT_SHARE_NOT_CUMULATIVE = Mistake(
    "component-share-not-cumulative",
    "gave one component's share of the variance instead of the running total",
    "18",
    "Principal components regression",
)
PARTIAL_DEPENDENCE_ON_SUBSET = Mistake(
    "partial-dependence-on-subset",
    "averaged only the rows that already have the value, for a partial dependence",
    "18",
    "Importance and partial dependence",
)
PARTIAL_DEPENDENCE_NOT_AVERAGED = Mistake(
    "partial-dependence-not-averaged",
    "added the predictions instead of averaging them, for a partial dependence",
    "18",
    "Importance and partial dependence",
)
