"""The `shrinklab` command."""

from .application import app, main

__all__ = ["app", "main"]
