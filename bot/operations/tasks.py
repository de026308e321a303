"""Runs long work in a process of its own, so that it never holds up a respondent's turn."""

import logging
import os
import pickle
import subprocess
import sys
import threading
import time
import traceback
import uuid
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Final

from sqlalchemy import Engine

from bot.config.settings import Settings
from bot.config.study_sync import synchronise
from bot.erasure.lists import count_erasure_marks
from bot.errors import UserError
from bot.operations.progress import Progress
from bot.store.tasks import STATE_FILE, Task, read_tasks, remove_task, write_task
from study.database import reaching_database
from study.versions import latest_study

log = logging.getLogger(__name__)

MOST_AT_ONCE: Final = 2
MOST_WAITING: Final = 20
REPORT_SECONDS: Final = 0.5

# The work gets a private folder for its files. It must be picklable, and return what JSON can hold.
Work = Callable[[Settings, Path, Progress], object]


class Busy(UserError):
    pass


def list_tasks(settings: Settings, database: Engine) -> list[Task]:
    return read_tasks(settings.tasks_dir, count_erasure_marks(database))


def start_task(
    settings: Settings,
    database: Engine,
    work: Work,
    *,
    queue: str,
    owner: str,
    about: Mapping[str, str],
    most: int = MOST_AT_ONCE,
    is_brief: bool = False,
    may_wait: bool = False,
) -> Task:
    """Raises Busy if `most` tasks of that queue are running on this machine, unless it `may_wait` for its turn.

    Work that `is_brief` is done before this returns, as starting a process would take longer than the work.
    """
    root, erasures = settings.tasks_dir, count_erasure_marks(database)
    task = Task(id=uuid.uuid4().hex, queue=queue, owner=owner, about=dict(about), erasures=erasures)
    task.asked_at = time.time()
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    (root / task.id).mkdir(mode=0o700)
    # It is written before the others are counted, so that two workers cannot both take the last place.
    write_task(root, task)
    running = sum(each.queue == queue and each.state == "running" for each in list_tasks(settings, database))
    if running > most + MOST_WAITING * may_wait:
        remove_task(root, task.id)
        raise Busy("Other long work is running. Try again when it has finished.")
    if is_brief:
        try:
            _perform(settings, task, work)
        finally:
            _touch(root / task.id, 0)
        return task
    pickled = pickle.dumps((_with_study_in_use(settings, database), task, work))
    if running > most:
        task.is_waiting = True
        write_task(root, task)
    threading.Thread(target=_wait_and_run, args=(root.resolve(), task.model_copy(), most, pickled), daemon=True).start()
    return task


def _with_study_in_use(settings: Settings, database: Engine) -> Settings:
    """Pins the study's text in the settings, as the file may be edited, even wrongly, before the work reads it."""
    with reaching_database(), database.begin() as connection:
        synchronise(connection, settings, datetime.now(UTC))
        text = latest_study(connection)
    return settings.with_saved(replace(settings.saved, study=text))


def _wait_and_run(root: Path, task: Task, most: int, pickled: bytes) -> None:
    """Waits until fewer than `most` tasks are ahead of it. A task that is deleted meanwhile never starts."""
    while task.is_waiting:
        time.sleep(REPORT_SECONDS)
        others = (each for each in read_tasks(root, 0) if (each.queue, each.state) == (task.queue, "running"))
        ahead = (not each.is_waiting or (each.asked_at, each.id) < (task.asked_at, task.id) for each in others)
        task.is_waiting = sum(ahead) >= most
        try:
            write_task(root, task)
        except FileNotFoundError:
            return
    _run_and_watch(root / task.id, pickled)


def _run_and_watch(folder: Path, pickled: bytes | None) -> None:
    """Touches the task's file while its process lives, and kills the process if the folder is deleted."""
    # Libraries' temporary files hold people's data too.
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), "TMPDIR": str(folder)}
    # Each process would leave files of metrics there, which every scrape reads.
    environment.pop("PROMETHEUS_MULTIPROC_DIR", None)
    try:
        with subprocess.Popen(
            [sys.executable, "-P", "-m", __name__], stdin=subprocess.PIPE, env=environment
        ) as process:
            while process.poll() is None:
                # The work is piped in and never written to a file, as its settings hold secrets.
                with suppress(subprocess.TimeoutExpired):
                    process.communicate(pickled, timeout=1)
                pickled = None
                if not _touch(folder, time.time()):
                    process.kill()
                elif process.returncode:
                    log.error("Long work ended with the status %s.", process.returncode)
    finally:
        # If it has not said that it finished, it counts as crashed at once.
        _touch(folder, 0)


def _touch(folder: Path, moment: float) -> bool:
    with suppress(FileNotFoundError):
        os.utime(folder / STATE_FILE, (moment, moment))
        return True
    return False


class _Reporter(Progress):
    def __init__(self, root: Path, task: Task) -> None:
        self._root, self._task = root, task

    def begin(self, step: str, total: int | None = None) -> None:
        self._task.step, self._task.total, self._task.done = step, total, 0
        write_task(self._root, self._task)

    def advance(self, amount: int = 1) -> None:
        self._task.done += amount
        if time.time() - self._task.changed_at > REPORT_SECONDS:
            write_task(self._root, self._task)

    def warn(self, *warnings: str) -> None:
        self._task.notes += warnings


def _perform(settings: Settings, task: Task, work: Work) -> None:
    root = settings.tasks_dir
    try:
        task.result, task.state = work(settings, root / task.id, _Reporter(root, task)), "done"
    except UserError as error:
        task.result, task.state = str(error), "refused"
    write_task(root, task)


def _run() -> None:
    if hasattr(os, "nice"):
        os.nice(10)
    try:
        _perform(*pickle.load(sys.stdin.buffer))
    except Exception as error:
        # The error's own text may quote a row.
        sys.exit("".join((*traceback.format_tb(error.__traceback__), type(error).__name__)))


if __name__ == "__main__":
    _run()
