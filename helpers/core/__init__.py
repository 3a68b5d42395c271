"""Errors, validation, formatting, display, parallel execution and file storage."""
