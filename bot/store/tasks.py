"""Long work's progress and results: a private folder for each task, which any worker on the machine can read."""

import re
import shutil
import time
from pathlib import Path
from typing import Any, Final, Literal

from pydantic import BaseModel, ValidationError

from spreadsheets.private_file import private_file

KEEP_SECONDS: Final = 3600
# While a task runs, its file is touched every second.
SILENT_SECONDS: Final = 60
STATE_FILE: Final = "task.json"


class Task(BaseModel):
    """`owner` and `about` are the asker's own. `erasures` counts the marks of erasure when the task began."""

    version: Literal[1] = 1
    id: str
    queue: str
    owner: str
    about: dict[str, str]
    erasures: int
    asked_at: float = 0
    changed_at: float = 0
    # A task that waits for its turn is running too, so that it is kept and watched.
    is_waiting: bool = False
    state: Literal["running", "done", "refused", "crashed"] = "running"
    step: str = ""
    done: int = 0
    total: int | None = None
    notes: list[str] = []
    # What the work returned, or why it was refused.
    result: Any = None


def write_task(root: Path, task: Task) -> None:
    task.changed_at = time.time()
    with private_file(root / task.id / STATE_FILE) as partial:
        partial.write_text(task.model_dump_json(), encoding="utf-8")


def read_task(root: Path, id: str) -> Task | None:
    if not re.fullmatch("[0-9a-f]{32}", id):
        return None
    path = root / id / STATE_FILE
    try:
        # The time is read first, as a task's end also makes its file look old.
        is_silent = time.time() - path.stat().st_mtime > SILENT_SECONDS
        task = Task.model_validate_json(path.read_bytes())
    except (OSError, ValidationError):
        return None
    if task.state == "running" and is_silent:
        task.state = "crashed"
    return task


def read_tasks(root: Path, erasures: int) -> list[Task]:
    """The latest first. On the way, deletes any that is an hour old, or may hold someone who has been erased."""
    kept = []
    for folder in root.glob("*"):
        task = read_task(root, folder.name)
        if task and task.erasures >= erasures and (task.state == "running" or _age(task.changed_at) < KEEP_SECONDS):
            kept.append(task)
        elif task or _is_abandoned(folder):
            remove_task(root, folder.name)
    return sorted(kept, key=lambda task: -task.changed_at)


def remove_task(root: Path, id: str) -> None:
    shutil.rmtree(root / id, ignore_errors=True)


def _is_abandoned(folder: Path) -> bool:
    """A folder with no state may belong to a task that is just starting."""
    try:
        return _age(folder.stat().st_mtime) > SILENT_SECONDS
    except OSError:
        return False


def _age(moment: float) -> float:
    return time.time() - moment
