"""The exercises, exams and recall cards, as pages and as data for the scripts in static/."""
