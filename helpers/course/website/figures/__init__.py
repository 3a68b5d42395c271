"""The lessons' figures and explorers as SVG, in a wide and a narrow layout."""
