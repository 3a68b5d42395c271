"""From a table to a defensible model."""

lazy from .. import experiments
lazy from .assessment import Assessment, DescriptiveScores
lazy from .audit import Audit
lazy from .calibration import bin_by_weight
lazy from .challenger_comparison import ChallengerComparison
lazy from .comparison import Comparison
lazy from .findings import Finding
lazy from .model import Model, load_model
lazy from .monitoring import PSI_SHIFTED_THRESHOLD, PSI_WATCH_THRESHOLD, Monitoring
lazy from .pricing import PriceChanges, PricingEvaluation
lazy from .rating_table import RatingTable
lazy from .record import DeploymentRecord
lazy from .specification import Specification
lazy from .stability import StudyStability
lazy from .stepwise_challenger import Stepwise
lazy from .study import Study

__all__ = [
    "PSI_SHIFTED_THRESHOLD",
    "PSI_WATCH_THRESHOLD",
    "Assessment",
    "Audit",
    "ChallengerComparison",
    "Comparison",
    "DeploymentRecord",
    "DescriptiveScores",
    "Finding",
    "Model",
    "Monitoring",
    "PriceChanges",
    "PricingEvaluation",
    "RatingTable",
    "Specification",
    "Stepwise",
    "Study",
    "StudyStability",
    "bin_by_weight",
    "experiments",
    "load_model",
]
