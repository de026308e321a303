import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from os import environ
from pathlib import Path

import pytest

from bot.config.context import load_context
from bot.config.settings import load_settings

ROOT = Path(__file__).parents[4]


@pytest.fixture(scope="session")
def run_demo():
    """The real command, with no settings, in a folder that is also its home."""

    @contextmanager
    def running(folder, *options, **variables):
        command = [sys.executable, "-c", "from bot.cli.main import main; main()", "demo", *options]
        env = {"PATH": environ["PATH"], "PYTHONPATH": str(ROOT), "HOME": str(folder), **variables}
        with subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE, text=True) as process:
            try:
                yield re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())[0]
            finally:
                process.send_signal(signal.SIGINT)
        assert process.returncode == 0

    return running


@pytest.fixture(scope="package")
def demo_url(run_demo, tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    with run_demo(folder, "--no-open") as url:
        yield url
    assert list(folder.iterdir()) == [], "practice must leave nothing on disk"


@pytest.fixture(scope="package")
def plain_context(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("no-settings"))
        for name in [name for name in environ if name.upper().startswith("DIETCHAT_")]:
            patch.delenv(name)
        return load_context(load_settings())
