"""Practice and mock exams: their papers, sittings and results."""
