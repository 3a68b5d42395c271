"""Results as R prints and plots them.

`numbers`, `layout` and `names` are independent of the kind of model. A printer for another R
function is one more module that uses them.
"""

lazy from .glm_text import format_summary
lazy from .glmnet import coef, plot
lazy from .printing import print

__all__ = [
    "coef",
    "format_summary",
    "plot",
    "print",
]
