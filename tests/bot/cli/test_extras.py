import importlib
import os
import subprocess
import sys

import pytest

from bot.cli.options import needs_analysis

WITHOUT_THE_EXTRA = """
import sys
sys.modules.update(dict.fromkeys(["matplotlib", "numpy", "pandas", "scipy", "statsmodels"]))
from bot.cli.main import main
main()
"""


@pytest.mark.parametrize("command", ["estimate --value x", "validate", "report", "mesa fit", "mesa score"])
def test_without_the_extra_a_command_says_how_to_install_it(command, pytestconfig):
    environment = os.environ | {"PYTHONPATH": str(pytestconfig.rootpath)}
    arguments = [sys.executable, "-c", WITHOUT_THE_EXTRA, *command.split()]
    result = subprocess.run(arguments, capture_output=True, text=True, env=environment)
    assert result.returncode == 1
    assert result.stderr.startswith("Error:")
    assert 'pip install ".[analysis]"' in result.stderr


def test_starting_loads_no_slow_library_and_no_metrics(pytestconfig):
    """`serve` must name the metrics' folder before prometheus_client is first imported."""
    environment = os.environ | {"PYTHONPATH": str(pytestconfig.rootpath)}
    arguments = [sys.executable, "-c", "import sys, bot.cli.main; print(*sys.modules)"]
    loaded = subprocess.check_output(arguments, text=True, env=environment).split()
    assert not {"fastapi", "openpyxl", "pandas", "prometheus_client", "redis", "reportlab"}.intersection(loaded)


def test_another_missing_module_is_not_blamed_on_the_extra():
    with pytest.raises(ModuleNotFoundError), needs_analysis():
        importlib.import_module("analysis.absent")
