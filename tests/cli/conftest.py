import sys

import pytest

from helpers import cli


@pytest.fixture
def run_command(monkeypatch, capsys, tmp_path):
    """Run the command in an empty directory and return its output. Failure raises SystemExit."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["shrinklab", *map(str, arguments)])
        try:
            cli.main()
        except SystemExit as system_exit:
            if system_exit.code:
                raise
        return capsys.readouterr().out

    return run
