"""The study website: static files that need only a browser."""
