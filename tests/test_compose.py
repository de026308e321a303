import os
import re
import stat
import subprocess
from pathlib import Path

import pytest

COMPOSE = (Path(__file__).parents[1] / "docker-compose.yml").read_text()


@pytest.mark.skipif(os.name != "posix", reason="It runs a shell.")
@pytest.mark.parametrize("has_study", [False, True])
def test_the_bots_group_may_write_the_study_and_no_other_file(tmp_path, has_study):
    assert set(re.findall(r"- \./programme:(\S+)", COMPOSE)) == {"/programme"}
    (folder := tmp_path / "programme").mkdir(mode=0o700)
    for name in ["roster.csv"] + ["study.toml"] * has_study:
        (folder / name).touch(mode=0o600)
    script = re.search("for path in .*", COMPOSE)[0].replace("$$", "$").replace("dietchat", str(os.getgid()))
    subprocess.run(["sh", "-ec", script], cwd=folder, check=True)
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in (folder, *folder.iterdir())}
    assert modes == {"programme": 0o770, "roster.csv": 0o600} | ({"study.toml": 0o660} if has_study else {})
