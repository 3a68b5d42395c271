import json

import pytest

from helpers.classroom.assignments import load_assignment, serialize_assignment
from helpers.core.errors import InputError
from tests.classroom.factories import FORMATS_DIRECTORY


def test_load_assignment_rejects_notebook(classroom):
    with pytest.raises(InputError, match="Give the .json file"):
        load_assignment(classroom.notebook_path)


def test_assignment_version_1_round_trips():
    path = FORMATS_DIRECTORY / "assignment_v1.json"
    assignment = load_assignment(path)
    assert (assignment.automatic_points, assignment.written_points) == (7, 8)
    assert json.loads(serialize_assignment(assignment)) == json.loads(path.read_bytes())


ITEM = {"exercise": "rmse-by-hand", "version": 1, "points": 1}


@pytest.mark.parametrize(
    "changes, message",
    [
        ({"solutions": "false"}, "solutions"),
        ({"name": None}, "name"),
        ({"items": []}, "items"),
        ({"items": [ITEM | {"points": "1"}]}, "points"),
        ({"items": [ITEM | {"points": -1}]}, "points"),
        ({"items": [ITEM, ITEM]}, "twice"),
    ],
)
def test_load_assignment_rejects_invalid_field(classroom, changes, message):
    classroom.assignment_path.write_bytes(
        json.dumps(json.loads(classroom.assignment_path.read_bytes()) | changes).encode()
    )
    with pytest.raises(InputError, match=f"is damaged: .*{message}"):
        load_assignment(classroom.assignment_path)
