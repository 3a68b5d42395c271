"""Atomic writing, protection of inputs, and directory locks."""

import errno
import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from helpers.core.errors import InputError
from helpers.core.files import OutputWriter, lock_directory, write_files_atomically

requires_posix = pytest.mark.skipif(os.name != "posix", reason="uses POSIX links and permissions")


@pytest.fixture
def existing_file(tmp_path):
    path = tmp_path / "existing"
    path.write_bytes(b"old")
    return path


def test_write_files_creates_directories_and_encodes_utf8(tmp_path):
    path = tmp_path / "new" / "file"
    write_files_atomically({path: "λ\n"})
    assert path.read_bytes() == b"\xce\xbb\n"
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("invalid_name", ["directory", "existing/child"])
def test_write_files_replaces_nothing_if_one_path_is_invalid(tmp_path, existing_file, invalid_name):
    (tmp_path / "directory").mkdir()
    with pytest.raises(InputError) as raised:
        write_files_atomically({existing_file: "new", tmp_path / invalid_name: "new"})
    assert raised.value.value == tmp_path / invalid_name
    assert existing_file.read_bytes() == b"old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["directory", "existing"]


def test_write_files_replaces_nothing_if_disk_is_full(tmp_path, existing_file, monkeypatch):
    write_bytes = Path.write_bytes

    def fail_on_large_content(path, content):
        write_bytes(path, content[:3])
        if len(content) > 3:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fail_on_large_content)
    with pytest.raises(OSError) as raised:
        write_files_atomically({existing_file: "new", tmp_path / "second": "too large"})
    assert (raised.value.errno, raised.value.filename) == (errno.ENOSPC, str(tmp_path / "second"))
    assert list(tmp_path.iterdir()) == [existing_file]
    assert existing_file.read_bytes() == b"old"


@requires_posix
@pytest.mark.parametrize("create_link", [Path.symlink_to, Path.hardlink_to])
def test_write_files_protects_input_under_another_name(tmp_path, existing_file, create_link):
    create_link(tmp_path / "link", existing_file)
    with pytest.raises(InputError):
        write_files_atomically({tmp_path / "link": "new"}, inputs=[existing_file])
    assert existing_file.read_bytes() == b"old"


def test_write_files_protects_input_behind_missing_directory(tmp_path, existing_file):
    with pytest.raises(InputError):
        write_files_atomically({tmp_path / "missing/../existing": "new"}, inputs=[existing_file])
    assert existing_file.read_bytes() == b"old"


@requires_posix
def test_write_files_keeps_symbolic_link_and_permissions(tmp_path, existing_file):
    existing_file.chmod(0o600)
    (tmp_path / "link").symlink_to(existing_file)
    write_files_atomically({tmp_path / "link": "new"})
    assert (existing_file.read_bytes(), existing_file.stat().st_mode & 0o777) == (b"new", 0o600)


@pytest.mark.parametrize("name", ["existing", "created"])
def test_output_writer_rejects_file_changed_since_read(tmp_path, existing_file, name):
    writer, path = OutputWriter(), tmp_path / name
    writer.read_for_update(path)
    path.write_bytes(b"edited")
    with pytest.raises(InputError) as raised:
        writer.write({path: "new"})
    assert (raised.value.value, path.read_bytes()) == (path, b"edited")


def test_lock_directory_serializes_updates(tmp_path):
    counter_path = tmp_path / "counter"
    counter_path.write_bytes(b"0")

    def increment_counter(_):
        with lock_directory(tmp_path):
            count = int(counter_path.read_bytes())
            time.sleep(0.01)
            write_files_atomically({counter_path: str(count + 1)})

    with ThreadPoolExecutor(4) as executor:
        list(executor.map(increment_counter, range(8)))
    assert counter_path.read_bytes() == b"8"
    assert list(tmp_path.iterdir()) == [counter_path]
