"""The forecast for a page. It is worked out as long work, and kept while the study and the roster stay the same."""

import hashlib
import time
from functools import partial
from pathlib import Path
from typing import Final

from sqlalchemy import select

from bot.config.settings import Settings
from bot.operations.progress import Progress
from bot.operations.rounds import plan_rounds
from bot.operations.tasks import Busy, list_tasks, start_task
from bot.runtime import Runtime
from bot.store.tasks import Task, remove_task
from study.database import snapshot
from study.protocol import Study
from study.tables import respondents

QUEUE: Final = "forecast"
# People who join, and templates that are approved, change it a little too.
FRESH_SECONDS: Final = 300
FEW_PEOPLE: Final = 500


def forecast_task(bot: Runtime, study: Study, rate: int) -> Task | None:
    """Blocks. The task's result is that of `plan_rounds`. None while other forecasts take every place."""
    settings = bot.settings
    with snapshot(bot.database) as connection:
        people = connection.execute(
            select(*respondents.c["id", "phone", "channel", "language", "country", "age"])
            .where(respondents.c.active)
            .order_by(respondents.c.id)
        ).all()
    providers = [each.name for each in bot.providers.all]
    basis = (study.model_dump_json(), rate, settings.public_url, providers, [*map(tuple, people)])
    owner = hashlib.sha256(repr(basis).encode()).hexdigest()
    for task in list_tasks(settings, bot.database):
        if (task.queue, task.owner) != (QUEUE, owner):
            continue
        if task.state == "crashed":
            # It is shown once, and the next visit tries again.
            remove_task(settings.tasks_dir, task.id)
        if task.state in ("running", "crashed") or time.time() - task.changed_at < FRESH_SECONDS:
            return task
    # An interview by chat is rehearsed to count its messages, which takes long however few the people are.
    channels = {each.sending.channel for each in study.in_each_country.values()} | {each.channel for each in people}
    is_brief = len(people) <= FEW_PEOPLE and channels <= {"web", "enumerator", None}
    work = partial(_work_out, rate=rate)
    try:
        return start_task(settings, bot.database, work, queue=QUEUE, owner=owner, about={}, is_brief=is_brief)
    except Busy:
        return None


def _work_out(settings: Settings, folder: Path, progress: Progress, rate: int) -> object:
    return plan_rounds(settings, rate, progress)
