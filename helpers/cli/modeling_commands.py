"""The commands for analysts: `tune` and `predict`."""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option
from typer.models import OptionInfo

from .flags import create_flag_formatter
lazy from ..data import ReadOptions
lazy from ..views.reports import prepare_report
lazy from ..workflow.files import predict_file, tune_file
lazy from .parsing import parse_bins, parse_study_options
lazy from .summaries import format_prediction_summary, format_tuning_summary

# Every other parameter of `tune_model` is an option of `Study`.
NON_STUDY_PARAMETERS = frozenset(
    {
        "file",
        "output_directory",
        "assess",
        "final",
        "by",
        "bins",
        "resamples",
        "sheet",
        "encoding",
        "decimal",
        "day_first",
    }
)

SheetOption = Annotated[
    str | None,
    Option(metavar="NAME", help="The workbook's sheet, or the R workspace's data frame."),
]
EncodingOption = Annotated[
    str | None, Option(metavar="NAME", help="If not UTF-8, UTF-16 or Windows-1252.")
]
DecimalOption = Annotated[
    str | None, Option(metavar="MARK", help="'.' or ',', if the file is ambiguous.")
]


def define_column_option(description: str, *flags: str) -> OptionInfo:
    return Option(*flags, metavar="COLUMN", help=description)


def define_option(metavar: str, description: str, default: object = None) -> OptionInfo:
    """Return an option whose `default` is only displayed, since the library applies it."""
    help_text = description if default is None else f"{description}  [default: {default}]"
    return Option(metavar=metavar, help=help_text)


def tune_model(
    context: Context,
    file: Annotated[Path, Argument(help="A CSV, TSV, gzipped CSV, Excel, R or Parquet file.")],
    output_directory: Annotated[
        Path, Option("--out", metavar="DIR", help="Where to write the report and the model.")
    ],
    response: Annotated[str | None, define_column_option("What to predict.")] = None,
    family: Annotated[
        str | None,
        define_option("NAME", "gaussian, binomial, poisson, gamma or tweedie.", "gaussian"),
    ] = None,
    assess: Annotated[
        bool, Option("--assess", help="Open the test set. Do so once, when the choice is final.")
    ] = False,
    final: Annotated[
        bool, Option("--final", help="Assess, then refit to all rows and rebase to their total.")
    ] = False,
    exclude: Annotated[
        list[str] | None, define_column_option("Leave out. Repeat, or use commas.")
    ] = None,
    predictors: Annotated[
        list[str] | None, define_column_option("Use only these.  [default: all]")
    ] = None,
    formula: Annotated[str | None, define_option("TEXT", 'As in R: "y ~ area * log(age)".')] = None,
    factors: Annotated[
        list[str] | None, define_column_option("Numbers that are categories.", "--factor")
    ] = None,
    reference: Annotated[
        list[str] | None, define_option("COLUMN=LEVEL", "A reference level.", "the heaviest")
    ] = None,
    missing_codes: Annotated[
        list[str] | None,
        Option(
            "--missing-code",
            metavar="COLUMN=VALUE",
            help="A number that means unknown, such as age=-999. Repeat for more. "
            "COLUMN= alone declares that the column has none.",
        ),
    ] = None,
    exposure: Annotated[
        str | None, define_column_option("For the poisson and tweedie families.")
    ] = None,
    weights: Annotated[str | None, define_column_option("How much each row counts.")] = None,
    offset: Annotated[
        str | None, define_column_option("A known effect, on the link's scale.")
    ] = None,
    current_plan: Annotated[
        str | None, define_column_option("Today's rates per unit of exposure, to shrink toward.")
    ] = None,
    ordered: Annotated[
        list[str] | None,
        define_column_option("Code as steps. List a factor's levels as in size=small,large."),
    ] = None,
    penalty_factor: Annotated[
        list[str] | None, define_option("TERM=FACTOR", "A term's penalty; year=0 exempts year.", 1)
    ] = None,
    row_filter: Annotated[
        str | None, define_option("TEXT", 'Use only the rows where, say, "claims > 0".')
    ] = None,
    cap: Annotated[float | None, define_option("AMOUNT", "Cap each response at this.")] = None,
    groups: Annotated[
        str | None, define_column_option("Rows that share a value stay together.")
    ] = None,
    no_groups: Annotated[
        bool, Option("--no-groups", help="Don't group the rows by a repeated identifier.")
    ] = False,
    time: Annotated[str | None, define_column_option("Test on the latest rows by this.")] = None,
    event: Annotated[
        str | None, define_option("LABEL", "The binary outcome that counts as 1.")
    ] = None,
    power: Annotated[float | None, define_option("P", "The Tweedie's power.", 1.5)] = None,
    metric: Annotated[
        str | None, define_option("NAME", "deviance, mse, rmse, mae, log_loss or auc.", "deviance")
    ] = None,
    alphas: Annotated[
        str | None, define_option("LIST", "Lasso shares.", "0,0.25,0.5,0.75,1")
    ] = None,
    lambdas: Annotated[str | None, define_option("LIST", "Penalty strengths.", "automatic")] = None,
    folds: Annotated[int | None, define_option("N", "Cross-validation folds.", 5)] = None,
    repeats: Annotated[int | None, define_option("N", "Times to draw the folds.", 1)] = None,
    fold_ids: Annotated[str | None, define_column_option("Your own fold for each row.")] = None,
    rule: Annotated[
        str | None, define_option("NAME", "min, or one_se with --prefer.", "min")
    ] = None,
    prefer: Annotated[
        str | None, define_option("NAME", "What simpler means: ridge or sparse.")
    ] = None,
    test_share: Annotated[
        float | None, define_option("SHARE", "Rows kept for testing.", 0.2)
    ] = None,
    screen: Annotated[
        int | None, define_option("N", "Keep N columns, chosen in each fold.")
    ] = None,
    min_level_rows: Annotated[
        int | None, define_option("N", "Pool levels with fewer rows.", "by family")
    ] = None,
    min_level_events: Annotated[
        int | None, define_option("N", "Or fewer expected events.", 5)
    ] = None,
    drop_duplicates: Annotated[
        bool, Option("--drop-duplicates", help="Keep one of each set of identical rows.")
    ] = False,
    resamples: Annotated[
        int | None, define_option("N", "Refits that measure stability.", 100)
    ] = None,
    by: Annotated[
        list[str] | None,
        define_column_option("Report actual against expected by this, or by two as in age,area."),
    ] = None,
    bins: Annotated[
        list[str] | None, define_option("COLUMN=LIST", "Your own bands for that: age=25,40,60.")
    ] = None,
    unit: Annotated[
        str | None, define_option("TEXT", "The response's unit, for the report.")
    ] = None,
    prediction_time: Annotated[
        str | None, define_option("TEXT", "When predictions are made, for the report.")
    ] = None,
    seed: Annotated[int | None, define_option("N", "Fixes the split and the folds.", 1)] = None,
    workers: Annotated[int | None, define_option("N", "Cores to use.", "all")] = None,
    sheet: SheetOption = None,
    encoding: EncodingOption = None,
    decimal: DecimalOption = None,
    day_first: Annotated[
        bool | None, Option("--day-first/--month-first", help="How to read 01/02/2024.")
    ] = None,
) -> None:
    """Tune a penalized GLM on a file, and write its report and its rating table."""
    arguments = {
        name: value for name, value in context.params.items() if name not in NON_STUDY_PARAMETERS
    }
    format_flag = create_flag_formatter([context.command])
    run = tune_file(
        file,
        output_directory,
        ReadOptions(sheet, encoding, decimal, day_first),
        parse_study_options(arguments) | {"progress": sys.stderr.isatty()},
        partial(
            prepare_report,
            format_parameter=format_flag,
            by=by or (),
            bins=parse_bins(bins or []),
            has_rating_files=True,
        ),
        assess=assess,
        final=final,
        resamples=resamples,
    )
    print(format_tuning_summary(run, output_directory, format_flag))


def predict_rows(
    model: Annotated[Path, Argument(help="The model.json that `tune` wrote.")],
    file: Annotated[Path, Argument(help="The rows to predict, in any format that tune reads.")],
    output_path: Annotated[
        Path, Option("--out", metavar="FILE", help="A .csv, .tsv or .csv.gz file to write.")
    ],
    rate: Annotated[bool, Option("--rate", help="Predict per unit of exposure.")] = False,
    sheet: SheetOption = None,
    encoding: EncodingOption = None,
    decimal: DecimalOption = None,
) -> None:
    """Add a saved model's predictions to a file's rows."""
    run = predict_file(model, file, output_path, ReadOptions(sheet, encoding, decimal), rate=rate)
    print(format_prediction_summary(run, output_path))
