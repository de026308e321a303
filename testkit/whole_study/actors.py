"""The women, enumerators and strangers at their phones, and a diary of what they did."""

from dataclasses import dataclass, field
from datetime import date, timedelta
from random import Random

from bot.simulation.respondent import Respondent
from bot.simulation.screen import Screen
from testkit.whole_study.days import day_of
from testkit.whole_study.plan import ROUNDS, ZONES
from testkit.whole_study.talking import answer, is_thanked, join, listed, say, text_of, wait
from testkit.whole_study.world import Say

STOP_WORDS = {"en": ("STOP", "Stop.", "unsubscribe"), "fr": ("STOP", "Arrêt")}
CALLING_HOURS = (9, 15)


@dataclass(frozen=True)
class Interview:
    mode: str
    enumerator: str
    channel: str
    recalled_day: date
    levels: dict[str, int]


@dataclass
class Diary:
    """`finished` is by person and round. `left` holds when someone opted out or refused, and which of the two."""

    finished: dict = field(default_factory=dict)
    finished_at: dict = field(default_factory=dict)
    left: dict = field(default_factory=dict)
    done: list = field(default_factory=list)
    stuck: list = field(default_factory=list)


def addresses_of(woman):
    numbers = filter(None, (woman.number, woman.old_number))
    return [int(woman.id), *(prefix + number for number in numbers for prefix in ("", "whatsapp:"))]


def started_for(world, woman, round=None):
    """The messages that the bot began, in order. On a shared phone, those that name her."""
    hers = (sent for to in addresses_of(woman) for sent in world.sent.get(to, ()) if sent.kind != "reply")
    named = (sent for sent in hers if not woman.is_sharing or woman.name in sent.message.text)
    return sorted((s for s in named if round is None or round.start <= s.at <= round.end), key=lambda sent: sent.at)


def channel_of(address):
    return "telegram" if isinstance(address, int) else "whatsapp" if address.startswith("whatsapp:") else "sms"


class InterviewOutline:
    """One woman's interview, typed by her or by an enumerator."""

    def __init__(self, world, diary, woman, round, phone, enumerator=""):
        self.world, self.diary, self.woman, self.round, self.phone = world, diary, woman, round, phone
        mode = "enumerator" if enumerator else "self"
        day, levels = day_of(f"{woman.id} {round.id}", woman.language, woman.country)
        self.respondent = Respondent(day, world.bot.context, phone.channel)
        self.voice = world.bot.context.voice(woman.language, phone.channel, ("gdqs", "enrolled", mode))
        self.respondent.voice = self.voice
        self.interview = Interview(mode, enumerator, phone.channel, woman.today(world.now) - timedelta(days=1), levels)

    def begin(self, parts):
        return (yield from answer(self.phone, self.respondent, parts, 4))

    def finish(self, parts):
        parts = yield from answer(self.phone, self.respondent, parts)
        key = self.woman.id, self.round.id
        if key in self.diary.finished:
            self.diary.stuck.append(f"{key} was called for an interview that she had given")
        elif is_thanked(self.voice, parts):
            self.diary.finished[key], self.diary.finished_at[key] = self.interview, self.world.now
        else:
            self.diary.stuck.append(f"{key} could not finish, after: {text_of(parts)!r}")
        return parts


class Chatting:
    def __init__(self, world, diary, woman, links, in_hand):
        self.world, self.diary, self.woman, self.links, self.in_hand = world, diary, woman, links, in_hand
        self.random = Random(woman.id)

    def live(self):
        if self.woman.situation == "telegram":
            yield from join(self.world.bot.phone("telegram", int(self.woman.id)), self.links)
        for round in ROUNDS:
            yield from wait(self.world, round.start)
            if self.woman.manners[round.id] != "silent" and self.woman.id not in self.diary.left:
                yield from self._take_part(round, self.woman.manners[round.id])

    def _received(self, round, kind):
        return [sent for sent in started_for(self.world, self.woman, round) if sent.kind == kind and sent.arrived]

    def _take_part(self, round, manner):
        world, kind = self.world, "reminder" if manner == "reminded" else "invitation"
        yield from wait(world, round.end, lambda: self._received(round, kind))
        if not (received := self._received(round, kind)):
            return
        to = received[0].to
        phone = world.bot.phone(channel_of(to), to if isinstance(to, int) else to.removeprefix("whatsapp:"))
        if manner == "late":
            yield from wait(world, world.now + timedelta(hours=self.random.uniform(6, 40)))
        yield from wait(world, round.end, lambda: to not in self.in_hand)
        self.in_hand.add(to)
        yield from self._write(round, manner, phone)
        self.in_hand.remove(to)

    def _write(self, round, manner, phone):
        world, woman, random = self.world, self.woman, self.random
        if manner == "stops" and random.random() < 0.5:
            return (yield from self._stop(phone))
        parts = yield from say(phone, "Bonjour" if woman.language == "fr" else "Hi")
        if woman.today(world.now) > round.closes:
            return self.diary.done.append("wrote too late")
        interview = InterviewOutline(world, self.diary, woman, round, phone)
        if woman.is_sharing:
            parts = yield from say(phone, woman.name)
        if manner == "refuses":
            yield Say(phone, Screen(parts, interview.voice).choose("consent.no"))
            self.diary.left[woman.id] = world.now, "refused"
            return self.diary.done.append("refused consent")
        parts = yield from interview.begin(parts)
        if manner == "stops":
            return (yield from self._stop(phone))
        if manner == "pauses":
            yield from wait(world, world.now + timedelta(hours=20), lambda: self._received(round, "nudge"))
            parts = [sent.message for sent in self._received(round, "nudge")] or parts
        if manner != "drops_out":
            yield from interview.finish(parts)
        return self.diary.done.append(manner)

    def _stop(self, phone):
        yield from say(phone, self.random.choice(STOP_WORDS[self.woman.language]))
        self.diary.left[self.woman.id] = self.world.now, "opted_out"
        self.diary.done.append(f"stopped on {phone.channel}")


class Calling:
    def __init__(self, world, diary, id, phone, women):
        self.world, self.diary, self.id, self.phone = world, diary, id, phone
        self.women = {woman.id: woman for woman in women if woman.enumerator == id}
        self.tried = set()

    def live(self, links):
        yield from join(self.phone, links)
        for round in ROUNDS:
            for day in range((round.closes - round.opens).days + 1):
                for hour in CALLING_HOURS:
                    local = round.start.replace(tzinfo=ZONES[self.id[:2]]) + timedelta(days=day, hours=hour)
                    yield from wait(self.world, local)
                    yield from self._shift(round)

    def _shift(self, round):
        """She goes down her list, and then back to the interviews that she parked."""
        parts, called, parked = (yield from say(self.phone, "people")), set(), []
        while (id := next((id for id in listed(parts) if id not in called), None)) or parked:
            if id is None or len(parked) == 3:
                interview = parked.pop(0)
                parts = yield from interview.finish((yield from say(self.phone, interview.woman.id)))
                continue
            called.add(id)
            if id not in self.women or id in self.diary.left:
                self.diary.stuck.append(f"{id} should not be on the list of {self.id}")
            else:
                parts = yield from self._call(self.women[id], round, parked)

    def _call(self, woman, round, parked):
        manner, is_first = woman.manners[round.id], (woman.id, round.id) not in self.tried
        self.tried.add((woman.id, round.id))
        if manner == "never_reached" or (manner == "second_try" and is_first):
            self.diary.done.append("not reached")
            return (yield from say(self.phone, f"{woman.id} not reached"))
        yield from say(self.phone, woman.id)
        if manner == "refuses":
            yield from say(self.phone, "refusal")
            parts = yield from say(self.phone, "confirm")
            self.diary.left[woman.id] = self.world.now, "refused"
            self.diary.done.append("refused on a call")
            return parts
        interview = InterviewOutline(self.world, self.diary, woman, round, self.phone, self.id)
        parts = yield from interview.begin((yield from say(self.phone, "begin")))
        if manner != "parked":
            return (yield from interview.finish(parts))
        parked.append(interview)
        self.diary.done.append("parked")
        return (yield from say(self.phone, "park"))


def stranger(world, phone, at):
    yield from wait(world, at)
    for words in ("Hi", "1", "rice and beans"):
        yield from say(phone, words)
