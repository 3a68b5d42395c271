"""Figures, explorers, R-style printouts and reports."""

lazy from . import explorers, r
lazy from .dispatch import explore, plot
lazy from .explorers.parts import Explorer
lazy from .html import render_template
lazy from .picture import Picture
lazy from .plots.bar_chart import bars
lazy from .plots.calibration import actual_expected
lazy from .plots.charts import distributions, histogram, scatter
lazy from .plots.effects import coefficients
lazy from .plots.line_chart import curves
lazy from .r.glmnet_text import format_coefficient_table, format_cv_table, format_path_table
lazy from .r.names import format_column_name as format_r_column_name
lazy from .reports import report
lazy from .score_curves import ScoreCurve

__all__ = [
    "Explorer",
    "Picture",
    "ScoreCurve",
    "actual_expected",
    "bars",
    "coefficients",
    "curves",
    "distributions",
    "explore",
    "explorers",
    "format_coefficient_table",
    "format_cv_table",
    "format_path_table",
    "format_r_column_name",
    "histogram",
    "plot",
    "r",
    "render_template",
    "report",
    "scatter",
]
