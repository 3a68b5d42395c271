import json
from pathlib import Path

import pytest

from helpers.core.errors import InputError
from helpers.course.pages import GENERATOR_TAG
from helpers.course.website.output import MANIFEST_NAME, SiteDirectory

PAGE_PATHS = ["index.html", "solutions/01.html"]


def write_site(directory, files):
    SiteDirectory(directory, PAGE_PATHS).write(files)


def read_files(directory):
    return {
        path.relative_to(directory).as_posix(): path.read_text(encoding="utf-8")
        for path in directory.rglob("*")
        if path.is_file() and path.name != MANIFEST_NAME
    }


def test_write_deletes_stale_files_and_keeps_foreign_ones(tmp_path):
    write_site(tmp_path, {"index.html": "old", "data/answers.js": "42"})
    (tmp_path / "data/mine.js").write_text("mine", encoding="utf-8")
    write_site(tmp_path, {"index.html": "new"})
    assert read_files(tmp_path) == {"index.html": "new", "data/mine.js": "mine"}


@pytest.mark.parametrize("name", ["replaced.css", "stale.css", "foreign.css"])
def test_write_refuses_edited_or_foreign_file_and_changes_nothing(tmp_path, name):
    write_site(tmp_path, {"replaced.css": "old", "stale.css": "old"})
    (tmp_path / name).write_text("mine", encoding="utf-8")
    expected = read_files(tmp_path)
    with pytest.raises(InputError) as error:
        write_site(tmp_path, {"replaced.css": "new", "foreign.css": "new"})
    assert error.value.value == tmp_path / name
    assert read_files(tmp_path) == expected


def test_write_replaces_build_without_manifest_but_keeps_copied_page(tmp_path):
    (tmp_path / "solutions").mkdir()
    for path in [*PAGE_PATHS, "solutions/copy.html"]:
        (tmp_path / path).write_bytes(GENERATOR_TAG)
    write_site(tmp_path, {"index.html": "new"})
    assert set(read_files(tmp_path)) == {"index.html", "solutions/copy.html"}


def test_write_succeeds_after_interrupted_build(tmp_path, monkeypatch):
    write_site(tmp_path, {"a.js": "1", "b.js": "1", "stale.js": "1"})
    replace = Path.replace

    def replace_until_second_file(source, target):
        if target.name == "b.js":
            raise KeyboardInterrupt
        return replace(source, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", replace_until_second_file)
        write_site(tmp_path, {"a.js": "2", "b.js": "2"})
    write_site(tmp_path, {"a.js": "3", "b.js": "3"})
    assert read_files(tmp_path) == {"a.js": "3", "b.js": "3"}


@pytest.mark.parametrize("path", ["../outside.txt", "a/../../outside.txt", "/a", "C:a", "a\\b"])
def test_manifest_with_path_outside_site_is_refused(tmp_path, path):
    manifest = {"format": "shrinklab-website", "version": 1, "files": {path: []}}
    (tmp_path / MANIFEST_NAME).write_text(json.dumps(manifest), encoding="utf-8")
    with pytest.raises(InputError, match="damaged"):
        write_site(tmp_path, {})
