"""From a table to a design matrix: formulas, imputation, level pooling and encoding."""

lazy from .categories import POOL_LABEL, CategoryEncoding
lazy from .columns import (
    ColumnType,
    Factor,
    check_columns_exist,
    check_table,
    get_column_type,
    is_present,
    read_numeric_column,
)
lazy from .encoder import DesignColumn, DesignEncoder
lazy from .expressions import parse_variable, quote_name
lazy from .features import FeatureTable, read_features
lazy from .fitting import fit_encoder
lazy from .formula import Formula, parse_formula
lazy from .matrix import DesignMatrix
lazy from .model_formula import ModelFormula, order_terms, parse_model_formula
lazy from .model_frame import ModelFrame, ModelMatrix
lazy from .model_variables import ModelVariable
lazy from .pooling import PoolingThresholds
lazy from .r_syntax import deparse_expression, deparse_name, deparse_tokens
lazy from .response import Response, ResponseDefinition, find_class_labels
lazy from .row_filter import RowFilter, parse_row_filter
lazy from .screening import screen_columns
lazy from .steps import StepEncoding, compute_rounded_quantiles
lazy from .terms import ModelTerms, Term

__all__ = [
    "POOL_LABEL",
    "CategoryEncoding",
    "ColumnType",
    "DesignColumn",
    "DesignEncoder",
    "DesignMatrix",
    "Factor",
    "FeatureTable",
    "Formula",
    "ModelFormula",
    "ModelFrame",
    "ModelMatrix",
    "ModelTerms",
    "ModelVariable",
    "PoolingThresholds",
    "Response",
    "ResponseDefinition",
    "RowFilter",
    "StepEncoding",
    "Term",
    "check_columns_exist",
    "check_table",
    "compute_rounded_quantiles",
    "deparse_expression",
    "deparse_name",
    "deparse_tokens",
    "find_class_labels",
    "fit_encoder",
    "get_column_type",
    "is_present",
    "order_terms",
    "parse_formula",
    "parse_model_formula",
    "parse_row_filter",
    "parse_variable",
    "quote_name",
    "read_features",
    "read_numeric_column",
    "screen_columns",
]
