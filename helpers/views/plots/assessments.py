"""The plot of a model's predictions on the test set."""

from ...workflow import Assessment
from ..picture import Picture
from .calibration import DEFAULT_BINS, actual_expected
from .registry import PlotOptions, register_plot

MIN_TEST_ROWS_PER_BAND = 20


@register_plot(Assessment, "actual_expected", "bins", "unit")
def plot_assessment(assessment: Assessment, options: PlotOptions) -> Picture:
    rows = assessment.predictions
    default_bins = min(DEFAULT_BINS, max(2, len(rows) // MIN_TEST_ROWS_PER_BAND))
    return actual_expected(
        rows["actual"],
        rows["predicted"],
        rows.get("weights"),
        rows.get("exposure"),
        options.check_bin_count(default_bins),
        unit=assessment.unit if options.unit is None else options.unit,
        title="Actual against expected on the test set" if options.title is None else options.title,
        alt=options.alt,
    )
