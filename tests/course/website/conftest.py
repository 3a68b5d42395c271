import pytest

from helpers.course import build_website
from tests.course.website.driver import VARIANT_COUNT


@pytest.fixture(scope="session")
def practice_website(tmp_path_factory):
    """A build in which one lesson, one practice exam and one mock can be answered."""
    directory = tmp_path_factory.mktemp("served") / "practice"
    build_website(
        directory,
        lessons=["01", "exam_1", "mock_1"],
        max_state_count=1,
        redraw_pictures=False,
        variant_count=VARIANT_COUNT,
    )
    return directory
