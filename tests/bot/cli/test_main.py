"""What every command shares: its help, its files' permissions, and how it ends when it cannot write."""

import os
import resource
import subprocess
from pathlib import Path

import pytest

from testkit.commands import start_dietchat
from testkit.exports import dietchat, export_columns, simulate

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("command", ["", "export", "roster import", "chat"])
def test_help_shows_no_value_beside_a_flag(command):
    shown = dietchat(*command.split(), "--help").stdout
    assert "--help" in shown and "bool" not in shown


def test_files_that_hold_people_are_for_their_owner_alone():
    before = os.umask(0)
    try:
        Path("dietchat-data").mkdir()
        simulate(2)
        Path("links.csv").write_text("old")
        Path("grams.csv").write_text("id,eggs\na,50\n")
        dietchat("roster", "links", "--output", "links.csv", "--force")
        dietchat("score", "grams.csv", "--output", "scores.csv")
        for name in ("a.csv", "a.xlsx", "a.dta", "a.sav", "a.jsonl", "all/"):
            dietchat("export", "--output", name)
    finally:
        os.umask(before)
    modes = {path.stat().st_mode & 0o777 for path in Path().rglob("*.*") if path.name != "grams.csv"}
    assert modes == {0o600}


@pytest.mark.parametrize("arguments", ["export", "export --table foods", "roster list --json"])
def test_a_reader_that_stops_early_causes_no_message(arguments):
    simulate(10)
    export_columns("sex")
    with start_dietchat(arguments, stdout=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == ""


@pytest.mark.parametrize("arguments", ["export", "roster list --json"])
def test_a_full_disk_behind_stdout_is_explained(arguments):
    simulate(2)
    with Path("/dev/full").open("w") as full, start_dietchat(arguments, stdout=full) as process:
        assert process.stderr.read().splitlines()[-1:] == ["Error: No space left on device."]
    assert process.returncode == 1


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.dta", "out.sav"])
def test_a_file_that_cannot_be_written_whole_is_explained_and_the_old_one_stays(name):
    simulate(30)
    dietchat("export", "--output", name)
    before = Path(name).read_bytes()

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))

    with start_dietchat(f"export --table foods --force --output {name}", preexec_fn=limit_files) as process:
        (message,) = process.stderr.read().splitlines()
    assert message.startswith(f"Error: {name} cannot be written")
    assert Path(name).read_bytes() == before and not list(Path().glob("*.partial"))
