"""The overview's headline. It is worked out as long work, and the last one is shown meanwhile."""

import time
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Final, NamedTuple

from sqlalchemy import Engine

from bot.config.settings import Settings
from bot.config.study_file import load_study
from bot.operations.downloads import has_analysis
from bot.operations.progress import Progress
from bot.operations.storage import database_of
from bot.operations.tasks import Busy, list_tasks, start_task
from bot.store.tasks import Task, remove_task
from study.scope import Scope, within

QUEUE: Final = "headline"
# Review and the roster change the figures too, so even with no new interview they are worked out again.
FRESH_SECONDS: Final = 600


class Latest(NamedTuple):
    """`texts` has answer, figures, limits and chart, or is None. If there is no `at`, the first is being worked out."""

    texts: dict[str, str] | None
    at: datetime | None
    has_failed: bool = False
    # The finished interviews that it rests on and those that there are now, if they differ.
    behind: tuple[int, int] | None = None


def latest_headline(settings: Settings, database: Engine, scope: Scope, language: str, finished: int) -> Latest | None:
    """None if there can be no headline. `finished` counts the finished interviews in scope."""
    if not (finished and has_analysis()):
        return None
    owner, about = f"{language} {scope.model_dump_json()}", {"finished": str(finished)}
    tasks = [task for task in list_tasks(settings, database) if (task.queue, task.owner) == (QUEUE, owner)]
    ended = [task for task in tasks if task.state != "running"]
    for task in ended[1:]:
        remove_task(settings.tasks_dir, task.id)
    if tasks == ended and (not ended or _is_stale(ended[0], about)):
        with suppress(Busy):
            work = partial(_work_out, scope=scope, language=language)
            start_task(settings, database, work, queue=QUEUE, owner=owner, about=about, most=1)
    if not ended:
        return Latest(None, None)
    last, at = ended[0], datetime.fromtimestamp(ended[0].changed_at, UTC)
    if last.state != "done":
        return Latest(None, at, has_failed=True)
    return Latest(last.result, at, behind=None if last.about == about else (int(last.about["finished"]), finished))


def _is_stale(task: Task, about: dict[str, str]) -> bool:
    return task.about != about or time.time() - task.changed_at > FRESH_SECONDS


def _work_out(settings: Settings, folder: Path, progress: Progress, scope: Scope, language: str) -> object:
    from bot.operations.report import study_headline

    with database_of(settings) as database:
        found = study_headline(within(database, scope), load_study(settings), language, datetime.now(UTC).date())
    return found and {
        "answer": found.answer,
        "figures": found.figures,
        "limits": found.limits,
        "chart": found.plot.markup if found.plot else "",
        "caption": found.plot.title if found.plot else "",
    }
