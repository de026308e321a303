"""What must be true of the providers' messages and the exported files. Each check yields its misses."""

from collections import Counter
from dataclasses import dataclass
from datetime import timedelta

from testkit.whole_study.actors import Diary, addresses_of, channel_of, started_for
from testkit.whole_study.days import CATEGORIES, FOODS, true_score
from testkit.whole_study.plan import QUIET_FROM, QUIET_UNTIL, REMINDERS, ROUNDS, Woman, village_of
from testkit.whole_study.world import World


@dataclass
class Evidence:
    world: World
    women: list[Woman]
    diary: Diary
    strangers: list[str]
    interviews: list[dict[str, str]]
    contacts: list[dict[str, str]]

    def started(self):
        """Each message that the bot began, with everyone whose phone it went to."""
        for woman in self.women:
            hers = (sent for to in addresses_of(woman) for sent in self.world.sent.get(to, ()))
            yield from ((woman, sent) for sent in hers if sent.kind != "reply")

    def left_by(self, woman, at):
        """The status of someone who had opted out or refused before then."""
        left_at, status = self.diary.left.get(woman.id, (at, None))
        return status if left_at < at else None


def nothing_at_night(seen):
    for woman, sent in seen.started():
        if not QUIET_UNTIL <= woman.local(sent.at).time() < QUIET_FROM:
            yield f"{woman.id}: {sent.kind} at {woman.local(sent.at)}"


def nothing_on_a_closed_day(seen):
    for woman, sent in seen.started():
        day = woman.local(sent.at).date()
        # An interview begun on the last day may be nudged on the next.
        grace = timedelta(days=sent.kind == "nudge")
        if not any(round.opens <= day <= round.closes + grace and day != round.blackout for round in ROUNDS):
            yield f"{woman.id}: {sent.kind} on {day}"


def nothing_after_a_stop(seen):
    for woman, sent in seen.started():
        if status := seen.left_by(woman, sent.at):
            yield f"{woman.id}: {sent.kind} at {sent.at}, when she had {status}"


def invited_once(seen):
    for woman in seen.women:
        for round in ROUNDS:
            arrived = [sent for sent in started_for(seen.world, woman, round) if sent.arrived]
            kinds = Counter(sent.kind for sent in arrived)
            is_written_to = woman.situation not in ("phoned", "dead_number") and not seen.left_by(woman, round.start)
            is_settled = (woman.id, round.id) in seen.diary.finished or seen.left_by(woman, round.end)
            # While her invitation is throttled, her enumerator may reach her first, and it is then withdrawn.
            expected = (0, is_written_to) if woman.situation == "called_back" and is_settled else (is_written_to,)
            if kinds["invitation"] not in expected or kinds["reminder"] > REMINDERS or kinds["unasked"]:
                yield f"{woman.id} ({woman.situation}), {round.id}: {dict(kinds)}"
            if any(sent.at > seen.diary.finished_at.get((woman.id, round.id), round.end) for sent in arrived):
                yield f"{woman.id}, {round.id}: written to after she had finished"


def by_her_channel_and_language(seen):
    for woman in seen.women:
        channel = "sms" if woman.situation in ("not_on_whatsapp", "never_joins") else woman.channel
        for sent in started_for(seen.world, woman):
            is_old_number = sent.to == woman.old_number and sent.at > ROUNDS[0].end
            if is_old_number or (sent.arrived and (channel_of(sent.to), sent.language) != (channel, woman.language)):
                yield f"{woman.id} ({woman.situation}): {sent.kind} in {sent.language} to {sent.to} at {sent.at}"
    yield from map(str, seen.world.bot.twilio.broken_rules + seen.world.bot.telegram.broken_rules)


def strangers_get_one_reply(seen):
    refusals = {seen.world.bot.context.voice(code, "sms").say("reception.stranger") for code in ("en", "fr")}
    for address in seen.strangers:
        texts = [sent.message.text for sent in seen.world.sent[address] if sent.at > ROUNDS[0].end]
        if len(texts) != 1 or not any(refusal in texts[0] for refusal in refusals):
            yield f"{address} was sent {texts}"


def all_who_try_can_finish(seen):
    yield from seen.diary.stuck


def interviews_are_exported_once(seen):
    exported = Counter((row["respondent_id"], row["round"]) for row in seen.interviews)
    for key in exported.keys() | seen.diary.finished.keys():
        if exported[key] != (key in seen.diary.finished):
            yield f"{key} has {exported[key]} rows"


def interviews_are_hers(seen):
    women = {woman.id: woman for woman in seen.women}
    for row in seen.interviews:
        if given := seen.diary.finished.get((row["respondent_id"], row["round"])):
            woman = women[row["respondent_id"]]
            true = {group: CATEGORIES[given.levels.get(group, 0)] for group in FOODS}
            true |= {"mode": given.mode, "enumerator": given.enumerator, "channel": given.channel}
            true |= {"language": woman.language, "country": woman.country, "village": village_of(woman)}
            true |= {"recalled_day": str(given.recalled_day), "gdqs": true_score(given.levels)}
            row = row | {"gdqs": float(row["gdqs"] or "nan")}
            if wrong := {name: (row[name], value) for name, value in true.items() if row[name] != value}:
                yield f"{woman.id}, {row['round']}: exported and true are {wrong}"


def contacts_account_for_everyone(seen):
    true = Counter((woman.id, round.id, _status(seen, woman, round)) for woman in seen.women for round in ROUNDS)
    exported = Counter((row["respondent_id"], row["round"], row["status"]) for row in seen.contacts)
    yield from (f"{row} is missing" for row in true - exported)
    yield from (f"{row} is not true" for row in exported - true)


def _status(seen, woman, round):
    if (woman.id, round.id) in seen.diary.finished:
        return "finished"
    return seen.left_by(woman, round.end) or ("failed" if woman.situation == "dead_number" else "missed")


CHECKS = (
    nothing_at_night,
    nothing_on_a_closed_day,
    nothing_after_a_stop,
    invited_once,
    by_her_channel_and_language,
    strangers_get_one_reply,
    all_who_try_can_finish,
    interviews_are_exported_once,
    interviews_are_hers,
    contacts_account_for_everyone,
)
