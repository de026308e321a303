"""A merge leaves every interview as the decisions of both sides, and its own last record, would have it."""

from datetime import timedelta

import pytest
from sqlalchemy import select

from bot.operations.storage import database_of
from study.review.decisions import decide
from study.review.examining import catch_up
from study.review.rulings import EVERYWHERE, as_group
from study.tables import decisions, revisions
from testkit.review import record_with, store
from testkit.turns import NOW

kinds = pytest.mark.parametrize("kind", ["sqlite", "redis"])


def interview(stores, id, food="zorblat", **changes):
    with database_of(stores.settings) as database:
        store(database, record_with({food: "refined_grains"}, id=id, **changes))
        catch_up(database)


def classify(stores, group, minutes):
    with database_of(stores.settings) as database:
        decide(database, "zorblat", EVERYWHERE, group and as_group(group), "ann", NOW + timedelta(minutes=minutes))
        catch_up(database)


async def merged(target):
    """The revised scores, and how many decisions stand."""
    await target.restore(NOW, merge=True)
    with database_of(target.settings) as database:
        catch_up(database)
        with database.connect() as connection:
            standing = connection.execute(select(decisions).where(~decisions.c.superseded)).all()
            return dict(connection.execute(select(*revisions.c["interview_id", "gdqs"])).all()), len(standing)


@kinds
@pytest.mark.parametrize("is_latest_in_backup", [True, False])
async def test_the_latest_decision_reaches_the_interviews_of_both(stores, kind, is_latest_in_backup):
    source, target = stores(), stores(kind)
    interview(source, "backed-up")
    interview(target, "here")
    classify(target if is_latest_in_backup else source, "processed_meat", 1)
    classify(source if is_latest_in_backup else target, "legumes", 2)
    await source.backup(NOW)
    legumes = record_with({"beans": "legumes"}).score.gdqs
    assert await merged(target) == ({"backed-up": legumes, "here": legumes}, 1)


@kinds
@pytest.mark.parametrize("since", ["undone", "corrected"])
async def test_an_outdated_revision_does_not_come_back(stores, kind, since):
    target = stores(kind)
    interview(target, "one")
    classify(target, "legumes", 1)
    await target.backup(NOW)
    if since == "undone":
        classify(target, None, 2)
    else:
        interview(target, "one", "rice", turns=25)
    assert await merged(target) == ({}, 1)
