"""Display in Jupyter. No other part of `views` imports IPython or ipywidgets."""
