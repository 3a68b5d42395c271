"""The class list, and the detection of the column that holds the learners' ids."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from ..core.errors import InputError
from ..core.formatting import format_list
from ..core.messages import Parameter
from ..practice import normalize_learner_id
lazy from ..data import TableFile, find_column, normalize_column_name, normalize_whitespace

# All of these are normalized column names. Id columns are in order of preference.
EMAIL_COLUMNS = ("emailaddress", "email")
ID_COLUMNS = (
    "learner",
    "learnerid",
    "sisloginid",
    "username",
    "idnumber",
    "studentid",
    "sisuserid",
    "id",
    *EMAIL_COLUMNS,
)
FULL_NAME_COLUMNS = ("student", "name", "fullname")
NAME_COLUMNS = (*FULL_NAME_COLUMNS, "firstname", "lastname", "surname")
# A program that reads ids as floats, because one is blank, writes 102 back as 102.0.
FLOAT_INTEGER_PATTERN = re.compile(r"^(\d+)\.0$")


@dataclass(frozen=True)
class RosterMember:
    """One row of a roster.

    Attributes
    ----------
    id : str
        The normalized value of the id column.
    spelling_by_alias : dict
        Maps each normalized id that identifies this member to its spelling in the roster.
    fields : dict
        The row's cells, by normalized column name.
    """

    id: str
    spelling_by_alias: dict[str, str]
    fields: dict[str, str]

    def get_field(self, *columns: str) -> str:
        """Return the first non-empty cell of `columns`, or an empty string."""
        return next((self.fields[name] for name in columns if self.fields.get(name)), "")

    @property
    def name(self) -> str:
        joined_name = f"{self.get_field('firstname')} {self.get_field('lastname', 'surname')}"
        return self.get_field(*FULL_NAME_COLUMNS) or joined_name.strip()

    @property
    def is_from_canvas(self) -> bool:
        return "sisloginid" in self.fields


def read_roster(
    path: Path, submitted_ids: set[str], id_column: str | None = None
) -> list[RosterMember]:
    """Read a roster. By default, the id column is the one with most of `submitted_ids`."""
    table = TableFile(path, drop_total=False)
    rows = [
        {
            name: FLOAT_INTEGER_PATTERN.sub(r"\1", normalize_whitespace(cell))
            for name, cell in row.items()
        }
        for row in table.cells.to_dict("records")
    ]
    cells_by_column = {name: [row[name] for row in rows] for name in table.cells}
    with table.add_error_context():
        _check_header(list(cells_by_column), submitted_ids)
        column = _choose_id_column(cells_by_column, submitted_ids, id_column)
        return _create_members(rows, column)


def get_spelling_by_alias(cell: str) -> dict[str, str]:
    """Return the ids in `cell`, normalized and as spelled. An email gives its local part too."""
    spellings = [cell, cell.partition("@")[0].strip()]
    return {normalize_learner_id(spelling): spelling for spelling in spellings if spelling}


def _check_header(names: list[str], submitted_ids: set[str]) -> None:
    # This comes first so that a learner whose id is "student" does not invalidate a real header.
    if any(normalize_column_name(name) in (*ID_COLUMNS, *NAME_COLUMNS) for name in names):
        return
    for name in names:
        if not submitted_ids.isdisjoint(get_spelling_by_alias(name)):
            message = f"Its first row holds the id {name!r}."
            raise InputError(message, value=name, hint="Add a row of column names.")


def _choose_id_column(
    cells_by_column: dict[str, list[str]], submitted_ids: set[str], id_column: str | None
) -> str:
    def count_matches(name: str) -> int:
        ids = (
            spelling for cell in cells_by_column[name] for spelling in get_spelling_by_alias(cell)
        )
        return len(submitted_ids.intersection(ids))

    def get_preference_rank(name: str) -> int:
        normalized_name = normalize_column_name(name)
        return (
            ID_COLUMNS.index(normalized_name) if normalized_name in ID_COLUMNS else len(ID_COLUMNS)
        )

    if id_column:
        column = find_column(id_column, cells_by_column)
        problem = f"Its column {column!r} holds none"
    else:
        column = min(
            cells_by_column, key=lambda name: (-count_matches(name), get_preference_rank(name))
        )
        problem = "No column holds any"
    if submitted_ids and not count_matches(column):
        raise InputError(
            f"{problem} of the submitted ids ({format_list(sorted(submitted_ids), 4)}).",
            parameter="id_column",
            value=id_column,
            hint=t"Check that it is this class's roster. If so, add a column of the ids that "
            t"learners typed, and name it with {Parameter('id_column')}.",
        )
    return column


def _create_members(rows: list[dict[str, str]], id_column: str) -> list[RosterMember]:
    members_by_id: dict[str, RosterMember] = {}
    for row in rows:
        if cell := row[id_column]:
            fields = {normalize_column_name(name): value for name, value in row.items()}
            member = RosterMember(normalize_learner_id(cell), get_spelling_by_alias(cell), fields)
            if members_by_id.setdefault(member.id, member).name != member.name:
                message = f"Two people have the id {member.id!r} in its column {id_column!r}."
                raise InputError(message, value=member.id)
    # A local part that two addresses share identifies neither.
    counts = Counter(
        alias for member in members_by_id.values() for alias in member.spelling_by_alias
    )
    for member in members_by_id.values():
        for alias in member.spelling_by_alias.keys() - {member.id}:
            if counts[alias] > 1:
                del member.spelling_by_alias[alias]
    return list(members_by_id.values())
