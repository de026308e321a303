"""From a fresh clone to a running command, with only Python installed.

    python start.py            an interview in this terminal
    python start.py test       the quick tests; add -m slow for the others
    python start.py demo       any other dietchat command, with its options

The first run installs dietchat into .venv, beside this file.
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
OLDEST_PYTHON = (3, 11)


def install(extra: str) -> None:
    """Does nothing if this extra is already installed from the same requirements."""
    requirements = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    stamp = ENVIRONMENT / f"installed-{extra or 'base'}-{hashlib.sha256(requirements).hexdigest()[:12]}"
    if stamp.exists():
        return
    print("Installing dietchat into .venv, which takes a minute or two...", file=sys.stderr)
    venv.create(ENVIRONMENT, with_pip=True)
    pip = [str(PROGRAMS / "python"), "-m", "pip", "install", "--quiet", "--constraint", "constraints.txt"]
    # Standard input and output belong to the command, which may be in a pipe.
    project = f".[{extra}]" if extra else "."
    if subprocess.call([*pip, "--editable", project], cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        sys.exit("The installation failed. pip's messages above say why.")
    stamp.touch()


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("dietchat needs Python 3.11 or newer.")
    if arguments[:1] == ["test"]:
        install("dev")
        pytest = [str(PROGRAMS / "python"), "-m", "pytest", "-n", "auto", "--dist", "worksteal", "-m", "not slow"]
        return subprocess.call([*pytest, *arguments[1:]], cwd=ROOT)
    # The dashboard offers the report, which needs the statistics.
    install("analysis" if arguments[:1] == ["serve"] else "")
    return subprocess.call([str(PROGRAMS / "dietchat"), *(arguments or ["chat"])])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
