"""`plot` and `explore`, which select a figure by the type of a result."""

from collections.abc import Sequence

from ..core.validation import check_choice, create_error
from .picture import Picture
from .plots.registry import PlotBins, PlotGroupings, PlotOptions, find_plot_kinds
lazy from ..glm import Path
lazy from ..model_selection import Grid
lazy from ..workflow import Study
lazy from .explorers.parts import Explorer
lazy from .explorers.tuning import create_grid_explorer, create_path_explorer
lazy from .plots.studies import apply_study_defaults


def plot(
    result: object,
    kind: str | None = None,
    *,
    alpha: float | None = None,
    lam: float | str | None = None,
    top: int | None = None,
    unit: str | None = None,
    names: Sequence[str] | None = None,
    by: PlotGroupings | None = None,
    bins: PlotBins | None = None,
    title: str | None = None,
    alt: str | None = None,
) -> Picture:
    """Draw a result of this library. No figure of a study uses its test set.

    Paths and coefficients are drawn per standard deviation of their column, as the penalty sees
    them. Relativities need a log link. They are per unit of their column or, if its standard
    deviation is 10 or more, per the round step in the label, as in "age (+10)". A logarithmic axis
    omits λ = 0, and a score that diverges at a weak penalty is cut off.

    Parameters
    ----------
    result : object
        One of the results listed under `kind`.
    kind : str, optional
        Which figure to draw. The default is the first one listed for the result.

        - A path: "path", "coefficients", "relativities".
        - A grid: "cv", "folds", and the three of a path.
        - The result of `one_se`: "rule".
        - Paired folds or a comparison: "compare".
        - Selection stability: "frequency", "spread" (for ridge).
        - A study: the five of a grid, at the study's choice; "compare", "stability",
          and, out of fold, "actual_expected", "lorenz", "lift" and "double_lift".
        - The result of `Study.evaluate_pricing`: "lorenz", "lift", "double_lift". A Lorenz curve,
          a lift and a double lift each have the one of their own name.
        - A rating table: "levels" (one variable's relativities, rates and exposure), "curve".
        - The result of `compare_with_plan`: "changes".
        - A model: "effects" (relativities under a log link, otherwise coefficients),
          "coefficients", "relativities".
        - An assessment: "actual_expected".
        - The result of `Model.monitor`: "shift".
        - A confusion matrix: "matrix". A ROC curve: "roc".
        - The result of `Study.compare_challengers`: "compare".
        - The result of `fit_glm`: "diagnostics" (R's four plots together), "residuals", "qq",
          "scale_location", "leverage". As in R 4.5, the predicted values are on the scale of the
          link, and the Q-Q plot is half-normal. The three most extreme rows show their index.
    alpha : float, optional
        For a grid or a study, the α to draw. By default "cv" draws every α, and the other kinds
        draw the best or chosen one.
    lam : float or {"lambda.min", "lambda.1se"}, optional
        The λ to draw or to mark. A path's "coefficients" and "relativities" require a number. The
        default is "lambda.min" for a grid, and the choice for a study.
    top : int, optional
        The maximum number of columns to draw, up to 100 (default 20). The title says how they were
        ranked. For "path", the number of labelled lines, up to 12 (default 6).
    unit : str, optional
        The unit of the response, for the axis labels. A study supplies its own.
    names : pair of str, optional
        For "compare", the names of the baseline and of the candidate.
    by : str or pair of str, optional
        For a study's "actual_expected", the columns to group by instead of the prediction. For a
        rating table, the variable: by default the one that varies the prediction most.
    bins : int, list of float or dict, optional
        The number of bands (default 10, or fewer for a small test set). A study's
        "actual_expected" also takes your own bands, as `Study.actual_vs_expected` does.
    title : str, optional
        Replaces the title.
    alt : str, optional
        Replaces the alt text.

    Returns
    -------
    Picture
        The figure, which displays itself in a notebook.

    Raises
    ------
    InputError
        If an option is given that the figure does not use.
    """
    kinds = find_plot_kinds(result)
    kind = next(iter(kinds)) if kind is None else check_choice(kind, kinds, "kind")
    options = PlotOptions(alpha, lam, top, unit, names, by, bins, title, alt)
    kinds[kind].check_options(options)
    return kinds[kind].draw(result, options)


def explore(
    result: Path | Grid | Study,
    *,
    alpha: float | None = None,
    lam: float | None = None,
    unit: str | None = None,
) -> Explorer:
    """Show sliders for λ and α on a path, a grid or a study. No test score is shown.

    When α moves, λ stays as near as the new path allows. With many columns, the 18 whose
    standardized coefficients are largest on average along the paths get bars, and 50 get lines.

    Parameters
    ----------
    result : Path, Grid or Study
        The result of `fit_path`, `cv_grid` or `Study`.
    alpha : float, optional
        The initial α of a grid or a study. The default is the best or chosen one.
    lam : float, optional
        The initial λ. The default is lambda.min for a grid, and the choice for a study.
    unit : str, optional
        The unit of the response, for the axis labels. A study supplies its own.

    Returns
    -------
    Explorer
        It has the control "lam", and "alpha" if there are several.
    """
    if isinstance(result, Path):
        if alpha is not None:
            raise create_error("alpha", "is for a grid or a study, not a path.", value=alpha)
        return create_path_explorer(result, lam=lam, unit=unit)
    if isinstance(result, Grid):
        return create_grid_explorer(result, alpha=alpha, lam=lam, unit=unit)
    if isinstance(result, Study):
        options = apply_study_defaults(result, PlotOptions(alpha=alpha, lam=lam, unit=unit))
        return explore(
            result.tune(), alpha=options.alpha, lam=options.check_numeric_lam(), unit=options.unit
        )
    raise create_error(
        "result",
        f"must be a path, a grid or a study, but found {type(result).__name__}.",
        value=result,
        hint="Pass the result of `fit_path`, `cv_grid` or `Study`.",
    )
