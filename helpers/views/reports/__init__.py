"""A study's HTML report."""

lazy from .page import prepare_report, report

__all__ = ["prepare_report", "report"]
