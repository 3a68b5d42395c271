"""The interface in Jupyter. No other part of `practice` uses IPython or ipywidgets."""
