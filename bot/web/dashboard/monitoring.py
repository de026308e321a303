"""The pages of counts, and the call-back list."""

from collections import Counter

from fastapi import Depends, Response

from bot.operations.attention import count_waiting, spent_budgets
from bot.operations.configuration import standing
from bot.operations.headline import latest_headline
from bot.operations.roles import Need
from bot.web.dashboard.rendering import render
from bot.web.dashboard.request import PageRequest, Typed, reread_study
from bot.web.dashboard.routing import for_analysts, for_supervisors
from study.monitoring import progress
from study.monitoring.callbacks import REASONS, read_callbacks
from study.paging import page_of
from study.roster.people import has_roster


@for_analysts.get("/")
def overview(request: PageRequest, by: str = "", round: Typed = "", page: int = 1) -> Response:
    worker, sees_people = request.worker, request.viewer.may(Need.PEOPLE)
    incentives = worker.config.study.incentives if worker.config.study else {}
    with request.reading() as connection:
        rounds = progress.rounds_begun(connection)
        ways = progress.ways_to_split(connection, may_identify=sees_people) if rounds else progress.INTERVIEWS_BY
        by, round = by if by in ways else ways[0], round if round in rounds else ""
        counts = progress.count_contacts(connection, by, round) if rounds else progress.count_interviews(connection, by)
        rows = [(name, counts[name]) for name in (rounds if by == "round" else counts) if name in counts]
        finished = progress.count_finished(connection, round)
        scored = progress.count_finished(connection, "") if round else finished
        days = progress.count_days(connection, round)
        has_gateway = worker.providers.airtime is not None
        waiting = count_waiting(connection, incentives, has_gateway=has_gateway) if sees_people else {}
    choices = {"rounds": rounds, "round": round, "ways": ways, "by": by}
    total = progress.total_of(counts.values())
    shown = {"total": total, "finished": finished, "days": days, "waiting": waiting}
    headline = latest_headline(worker.settings, worker.database, request.viewer.scope, request.language, scored)
    return render(
        request,
        "overview",
        refresh=2 if headline and not headline.at else 0,
        page=page_of(rows, page),
        headline=headline,
        standing=standing(worker.database),
        spent=spent_budgets(worker.database, incentives, request.viewer.scope),
        **shown,
        **choices,
    )


@for_analysts.get("/dropout")
def dropout(request: PageRequest, round: Typed = "", page: int = 1) -> Response:
    with request.reading() as connection:
        rounds, exits = progress.rounds_begun(connection), progress.count_exits(connection, round)
    left, ineligible = ([each for each in exits if each.is_ineligible == which] for which in (False, True))
    choices = {"rounds": rounds, "round": round}
    return render(request, "dropout", page=page_of(left, page), exits=left, ineligible=ineligible, **choices)


@for_supervisors.get("/callbacks", dependencies=[Depends(reread_study)])
def callbacks(request: PageRequest, reason: Typed = "", part: int = 1, page: int = 1) -> Response:
    config = request.worker.config
    plan = config.plan if config.has_rounds else None
    with request.reading() as connection:
        everyone, resting, part_count = read_callbacks(connection, plan, request.worker.clock(), part)
        is_study = has_roster(connection)
    listed = page_of([each for each in everyone if reason in ("", each.reason)], page)
    choices = {"counts": Counter(each.reason for each in everyone), "reasons": REASONS, "reason": reason}
    position = {"part": max(1, min(part, part_count)), "part_count": part_count}
    return render(request, "callbacks", page=listed, resting=resting, is_study=is_study, **choices, **position)
