from datetime import date

from sqlalchemy import event, insert

from study.database import open_database
from study.export.tables import open_export
from study.results import Filters, count_results, read_results
from study.saving import save_events
from study.tables import flags, revisions
from testkit.exports import NOW, dicts_of
from testkit.synthetic.study import simulate_study
from testkit.turns import sample_answers, turns_of


def test_a_seed_gives_the_same_study_on_any_database(database):
    simulate_study(database, 20, seed=3)
    with open_database("sqlite:///again.sqlite3") as again:
        simulate_study(again, 20, seed=3, with_transcripts=True)
        assert list(read_results(database)) == list(read_results(again)) != []


def test_filters_choose_the_same_as_they_count(database):
    simulate_study(database, 30)
    every = [result.record for result in read_results(database, Filters(unfinished=True))]
    finished = [record for record in every if record.status == "finished"]
    assert [record.started_at for record in every] == sorted(record.started_at for record in every)
    first, last = finished[5].recalled_day, finished[-5].recalled_day
    cases = {
        Filters(): finished,
        Filters(rounds=("baseline", "endline")): [r for r in finished if r.enrolment.round != "midline"],
        Filters(since=first, until=last): [r for r in finished if first <= r.recalled_day <= last],
        Filters(respondent_id="000002", unfinished=True): [r for r in every if r.enrolment.respondent_id == "000002"],
        Filters(interview_id=finished[1].id): finished[1:2],
        Filters(instrument="mesa"): [],
        Filters(until=date(2020, 1, 1)): [],
    }
    assert len(every) > len(finished)
    for filters, wanted in cases.items():
        assert [result.record for result in read_results(database, filters)] == wanted
        assert count_results(database, filters) == len(wanted)


def test_a_revision_and_its_flags_come_in_one_query(database):
    simulate_study(database, 10)
    first, second, *_ = before = list(read_results(database))
    changed = first.record.model_copy(update={"foods": first.record.foods[:1]})
    with database.begin() as connection:
        row = {"at": NOW, "gdqs": None, "gdqs_low": 11, "gdqs_high": 15, "record": changed.model_dump_json()}
        connection.execute(insert(revisions).values(interview_id=changed.id, **row))
        connection.execute(insert(flags), [{"interview_id": changed.id, "kind": k, "detail": k * 2} for k in "ba"])
    queries = []
    event.listen(database, "before_cursor_execute", lambda *arguments: queries.append(arguments[2]))
    revised, *others = read_results(database)
    assert len(queries) == 1
    assert others == before[1:]
    assert (len(revised.record.foods), revised.record.score, revised.original_score) == (1, None, first.record.score)
    assert (revised.gdqs_low, revised.gdqs_high, revised.revised_at) == (11, 15, NOW)
    assert revised.flags == {"a": "aa", "b": "bb"}
    assert revised.respondent.id == changed.enrolment.respondent_id
    assert second.gdqs_low == second.gdqs_high == second.record.score.gdqs
    assert next(read_results(database, Filters(before_review=True))).record == first.record


def test_the_tables_of_one_export_agree_while_interviews_arrive(database):
    study = simulate_study(database, 10)
    with open_export(database, study) as export:
        interviews = {row["id"] for row in dicts_of(export.tables["interviews"])}
        save_events(database, turns_of("meanwhile", sample_answers()))
        assert {row["interview_id"] for row in dicts_of(export.tables["amounts"])} == interviews
        contacts = dicts_of(export.tables["contacts"])
    assert {row["interview_id"] for row in contacts if row["status"] == "finished"} == interviews
    assert {row["invited_at"].utcoffset().total_seconds() for row in contacts} == {0}
    assert count_results(database) == len(interviews) + 1
