"""A whole study from the roster to the report, through the running bot and the commands."""

from collections import Counter
from datetime import timedelta
from itertools import cycle

from testkit.exports import rows_of
from testkit.whole_study.actors import Calling, Chatting, Diary, channel_of, stranger
from testkit.whole_study.checks import CHECKS, Evidence
from testkit.whole_study.plan import NAME, ROUNDS, cast, number_of, write_roster, write_study
from testkit.whole_study.world import world_at

# In UTC, on a round's first two days. It lasts into both countries' nights, so what is put off must wait for morning.
THROTTLED_HOURS = range(12, 21)
BETWEEN_ROUNDS = timedelta(hours=13)


async def run_study(people, seed=1, **storage):
    """In the current folder."""
    women, diary = cast(people, seed), Diary()
    write_study()
    async with world_at(ROUNDS[0].start - timedelta(days=2), **storage) as world:
        await _set_up(world, women, diary)
        for number, round in enumerate(ROUNDS):
            await world.run(round.start - BETWEEN_ROUNDS, BETWEEN_ROUNDS)
            await world.run(round.start + timedelta(days=2), throttled_hours=THROTTLED_HOURS)
            await world.run(round.end, restart=number < 2)
            if number == 0:
                strangers = await _change_numbers(world, women)
        await world.stop()
        await world.command("export", "--all", "--output", "data/")
    return Evidence(world, women, diary, strangers, rows_of("data/interviews.csv"), rows_of("data/contacts.csv"))


async def _set_up(world, women, diary):
    write_roster("roster.xlsx", women)
    await world.command("roster", "import", "roster.xlsx")
    await world.command("rounds", "templates")
    world.bot.twilio.review()
    await world.command("rounds", "templates", "--check")
    links, in_hand = {row["id"]: row for row in await world.rows_from("roster", "links")}, set()
    world.dead |= {woman.number for woman in women if woman.situation == "dead_number"}
    world.dead |= {f"whatsapp:{woman.number}" for woman in women if woman.situation == "not_on_whatsapp"}
    world.add(*(Chatting(world, diary, w, links[w.id], in_hand).live() for w in women if not w.enumerator))
    ids = sorted({woman.enumerator for woman in women if woman.enumerator})
    for (serial, id), channel in zip(enumerate(ids, 900_000), cycle(("sms", "telegram", "whatsapp"))):
        (invitation,) = await world.rows_from("enumerator", "invite", id, "--lang", "fr" if "SN" in id else "en")
        phone = world.bot.phone(channel, serial if channel == "telegram" else number_of(id[:2], serial))
        world.add(Calling(world, diary, id, phone, women).live(invitation))
    await world.start(NAME)


async def _change_numbers(world, women):
    """Returns the numbers from which strangers will write: one that was never listed, and those given up."""
    moved = [woman for woman in women if woman.situation == "changes_number"]
    for woman in moved:
        woman.old_number, woman.number = woman.number, number_of(woman.country, 500_000 + int(woman.id))
    write_roster("roster 2.xlsx", women)
    await world.command("roster", "import", "roster 2.xlsx")
    kept_silent = ("stops", "refuses")
    numbers = [number_of("KE", 800_000), *(w.old_number for w in moved if w.manners[ROUNDS[0].id] not in kept_silent)]
    world.add(*(stranger(world, world.bot.phone("sms", n), ROUNDS[1].start + timedelta(days=3)) for n in numbers))
    return numbers


def misses_in(seen):
    return {check.__name__: misses for check in CHECKS if (misses := list(check(seen)))}


def what_happened(seen):
    world, counts = seen.world, Counter(seen.diary.done)
    for sent in (sent for messages in world.sent.values() for sent in messages):
        counts[f"{sent.kind} by {channel_of(sent.to)}" if sent.arrived else "undelivered"] += 1
        if channel_of(sent.to) == "whatsapp" and sent.arrived and sent.kind != "reply":
            counts["template"] += not any(
                sent.at - timedelta(days=1) < at <= sent.at for at in world.written_at[sent.to]
            )
    counts.update(f"interview, {row['mode']}, {row['channel']}" for row in seen.interviews)
    counts.update(f"contact {row['status']}" for row in seen.contacts)
    counts.update(restart=world.restarts, throttled=world.throttled, stranger=len(seen.strangers))
    return +counts
