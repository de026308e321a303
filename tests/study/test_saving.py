import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import func, select, text

from study.database import DatabaseUnavailable, open_database
from study.saving import save_events
from study.tables import metadata, transcripts
from testkit.records import read_records
from testkit.turns import sample_answers, turns_of


@pytest.fixture(params=["sqlite", "postgres"])
def url(request):
    return (
        "sqlite:///new folder/records.sqlite3" if request.param == "sqlite" else request.getfixturevalue("postgres_url")
    )


@pytest.fixture
def database(url):
    with open_database(url) as database:
        yield database


def test_the_migrations_give_the_tables(database):
    with database.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_database_from_a_newer_release_is_refused(database, url):
    with database.begin() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(DatabaseUnavailable, match="newer dietchat"), open_database(url):
        pass


def test_repeats_and_order_and_other_workers_change_nothing(database):
    interviews = [turns_of(name, sample_answers()) for name in "ab"]
    turns = [*interviews[0], *interviews[1]]
    shuffled = random.Random(1).sample(turns * 2, 2 * len(turns))
    batches = [shuffled[start : start + 5] for start in range(0, len(shuffled), 5)]
    with ThreadPoolExecutor(3) as workers:
        list(workers.map(lambda batch: save_events(database, batch), batches))
    assert list(read_records(database, unfinished=True)) == [interview[-1].record for interview in interviews]
    with database.connect() as connection:
        assert connection.scalar(select(func.count()).select_from(transcripts)) == len(turns)


@pytest.mark.parametrize("order", [1, -1])
def test_only_a_later_finished_record_replaces_a_finished_one(database, order):
    answers = sample_answers()
    *_, finished, reopened, finished_again = turns_of("a", [*answers, "back", answers[-1]])
    assert (reopened.record.status, finished_again.record.status) == ("open", "finished")
    for turn in [finished, reopened][::order]:
        save_events(database, [turn])
    assert list(read_records(database, unfinished=True)) == [finished.record]
    save_events(database, [finished_again])
    assert list(read_records(database, unfinished=True)) == [finished_again.record]
