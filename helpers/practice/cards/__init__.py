"""Recall cards. The glossary, the Anki file and the website all come from cards.toml."""
