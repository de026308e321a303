from study.monitoring.listing import Search, list_interviews
from study.monitoring.progress import count_days, count_exits, count_interviews, total_of
from study.results import Filters, count_results, read_results
from testkit.enumerator import joined, phoned
from testkit.rounds import Field


def counted(field):
    """The interviews, as each page and the exports count them."""
    database, everything = field.bot.worker.database, Filters(unfinished=True)
    return {
        total_of(field.sql(count_interviews, "channel").values()).refused,
        sum(day.begun for day in field.sql(count_days, "")),
        sum(exit.statuses.total() for exit in field.sql(count_exits, "")),
        len(field.sql(list_interviews, Search(), 1).rows),
        count_results(database, everything),
        len(list(read_results(database, everything))),
    }


async def test_the_stop_of_a_stranger_or_an_enumerator_is_no_interview(field):
    field.enrol(*phoned("A"))
    enumerator, stranger = await joined(field), field.bot.phone("sms")
    await enumerator.say("STOP")
    for words in ("STOP", "START", "STOP"):
        await field.say(stranger, words)
    assert counted(field) == {0}


async def test_a_stop_after_a_question_or_a_refusal_ends_an_interview(live, storage):
    async with live.running(**storage):
        field = Field(live)
        for number, said in enumerate((["hi"], ["hi", "1", "2"], ["STOP", "START"], [])):
            for words in (*said, "STOP"):
                await field.say(live.phone("sms", f"+25471234567{number}"), words)
        assert counted(field) == {3}
