"""The command in a process of its own, for what depends on its real streams."""

import os
import subprocess
import sys
from pathlib import Path

COMMAND = [sys.executable, "-c", "from bot.cli.main import main; main()"]
ENVIRONMENT = {"PYTHONPATH": str(Path(__file__).parents[1]), "PYTHONDONTWRITEBYTECODE": "1"}


def start_dietchat(arguments, **options):
    return subprocess.Popen(
        [*COMMAND, *arguments.split()], stderr=subprocess.PIPE, text=True, env=os.environ | ENVIRONMENT, **options
    )
