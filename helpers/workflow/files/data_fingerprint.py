"""Recognition of previously assessed data, after it has been sorted or edited.

Checksums are stored in assessments.json, so those of a given file must never change.
"""

import zlib
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...core.typing import FloatArray
from ...data import (
    MISSING_LABEL,
    TableFile,
    compute_label_key,
    format_label,
    normalize_column_name,
    normalize_whitespace,
    parse_numbers,
)
from ..study import Study
from .assessment_history import DataFingerprint

KEY_PREDICTOR_COUNT = 4
MAX_SAMPLED_ROWS = 1_000
MISSING_VALUE_SENTINEL = -1e30
STORED_CHECKSUM_DTYPE = ">u4"


class TableChecksums:
    """The checksums of `frame`, which was read from `table` and given to `study`."""

    def __init__(self, study: Study, table: TableFile, frame: pd.DataFrame) -> None:
        self._study, self._table, self._frame = study, table, frame

    def create_fingerprint(self) -> DataFingerprint:
        """Key the rows by the response and the non-identifiers with the most distinct values."""
        response = self._study.spec.response
        findings = self._study.audit.findings
        identifiers = [
            finding.column for finding in findings if finding.kind in ("identifier", "groups")
        ]
        distinct_counts = self._study.audit.columns["distinct"].drop([response, *identifiers])
        key_columns = (response, *distinct_counts.nlargest(KEY_PREDICTOR_COUNT).index)
        # The smallest checksums are a random sample that any table with these rows shares.
        sampled_checksums = np.unique(self._compute_row_checksums(key_columns))[:MAX_SAMPLED_ROWS]
        other_checksums = dict(self._column_checksums)
        response_checksum = other_checksums.pop(response)
        return DataFingerprint(
            key=key_columns,
            rows=sampled_checksums.astype(STORED_CHECKSUM_DTYPE).tobytes().hex(),
            response=response_checksum,
            columns=tuple(other_checksums.values()),
        )

    def matches_fingerprint(self, fingerprint: DataFingerprint) -> bool:
        """Return whether most test rows, or the response and most columns, are in both tables."""
        return self._shares_test_rows(fingerprint) or self._shares_columns(fingerprint)

    def _shares_test_rows(self, fingerprint: DataFingerprint) -> bool:
        name_by_normalized_name = {normalize_column_name(name): name for name in self._frame}
        key_columns = [
            name
            if name in self._frame
            else name_by_normalized_name.get(normalize_column_name(name), "")
            for name in fingerprint.key
        ]
        if not all(key_columns):
            return False
        sampled_checksums = np.frombuffer(bytes.fromhex(fingerprint.rows), STORED_CHECKSUM_DTYPE)
        is_test_row = self._frame.index.isin(self._study.test_rows)
        test_checksums = np.unique(self._compute_row_checksums(key_columns)[is_test_row])
        if len(sampled_checksums) == MAX_SAMPLED_ROWS:
            test_checksums = test_checksums[test_checksums <= sampled_checksums[-1]]
        return bool(2 * np.isin(test_checksums, sampled_checksums).sum() > len(test_checksums))

    def _shares_columns(self, fingerprint: DataFingerprint) -> bool:
        checksums = set(self._column_checksums.values())
        shared_count = len(checksums.intersection(fingerprint.columns))
        comparable_count = min(len(fingerprint.columns), len(checksums) - 1)
        return fingerprint.response in checksums and 2 * shared_count > comparable_count

    def _compute_row_checksums(self, key_columns: Sequence[str]) -> NDArray[np.uint32]:
        values = pd.DataFrame(
            {j: self._encoded_columns[name] for j, name in enumerate(key_columns)}
        )
        hashes = pd.util.hash_pandas_object(values, index=False)
        # Independent data has the same common rows by chance, but not equally many of each.
        values["copies"] = hashes.map(hashes.value_counts())
        return pd.util.hash_pandas_object(values, index=False).to_numpy().astype(np.uint32)

    @cached_property
    def _column_checksums(self) -> dict[str, str]:
        """Sums of hashes, which do not depend on the order of the rows."""
        columns = self._encoded_columns.items()
        return {name: f"{pd.util.hash_array(values).sum():016x}" for name, values in columns}

    @cached_property
    def _encoded_columns(self) -> dict[str, FloatArray]:
        return {name: _encode_column(self._get_version_1_values(name)) for name in self._frame}

    def _get_version_1_values(self, name: str) -> pd.Series:
        """Return the column as version 1 of the format defines it.

        There, months such as 01.2021 are numbers, and only a blank or #N/A is missing from a
        text column other than the response.
        """
        column = self._frame[name]
        if name not in self._table.columns or name == self._study.spec.response:
            return column
        if column.dtype.kind == "M":
            codes, texts = pd.factorize(self._table.get_cells(name))
            numbers = parse_numbers(text.strip().replace(",", ".") for text in texts)
            return column if np.isnan(numbers).all() else pd.Series(numbers[codes])
        if column.dtype == "str" and column.hasnans:
            markers = self._table.get_cells(name)[column.isna()].map(normalize_whitespace)
            return column.fillna(markers[~markers.isin(["", "#N/A"])])
        return column


def _encode_column(column: pd.Series) -> FloatArray:
    """Return a number for each cell that does not depend on how the file was saved or typed."""
    if column.dtype.kind in "biuf":
        values = column.to_numpy(dtype=float, na_value=np.nan)
    else:
        codes, levels = pd.factorize(column)
        level_values = [_encode_label(format_label(level)) for level in levels.tolist()]
        values = np.array([*level_values, np.nan])[codes]  # A missing cell's code is -1.
    finite_values = np.nan_to_num(values, nan=MISSING_VALUE_SENTINEL).clip(-1e38, 1e38)
    # Single precision ignores the digits that a spreadsheet drops. Adding 0 turns -0 into 0.
    return finite_values.astype(np.float32).astype(float) + 0.0


def _encode_label(label: str) -> float:
    if label == MISSING_LABEL:
        return np.nan
    _, number, text = compute_label_key(label)
    return zlib.crc32(text.encode()) if text else number
