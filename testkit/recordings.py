"""Plays a recorded conversation through the running bot. tests/conversations/README.md explains the format."""

import csv
import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from sqlalchemy import func, select

from bot.config.context import load_context
from bot.config.settings import load_settings
from dialogues.record import Record
from study.enumerators.staff import invite, revoke
from study.privacy.erasing import read_pending
from study.roster.codes import grouped, new_code
from study.tables import BLANK, respondents, transcripts
from testkit.live import LiveBot
from testkit.rounds import Field
from testkit.telegram import FakeTelegram
from testkit.traces import let_finish
from testkit.turns import default_context
from testkit.twilio import FakeTwilio

INDENT = "    "
START = datetime(2026, 3, 4, 12, tzinfo=ZoneInfo("Africa/Nairobi"))
# Longer than the bot ever holds a reply back for more of the same answer.
SECONDS_A_STEP = 10

_STEP = re.compile(r"(>>?|[a-z ]+:) ?(.*)")


class StoppedClock:
    """It moves only when it is put forward, so a slow machine plays a recording just as a fast one does."""

    def __init__(self):
        self._now = START.astimezone(UTC)

    def __call__(self):
        return self._now

    def advance(self, **time):
        self._now += timedelta(**time)


async def replay(recording, monkeypatch):
    """Returns the recording with its indented lines written afresh. The current folder must be an empty one."""
    lines = [line for line in recording.rstrip("\n").split("\n") if not line.startswith(INDENT)]
    steps = [_parse(line) for line in lines]
    context = _set_up(steps, monkeypatch)
    async with FakeTelegram() as telegram, FakeTwilio() as twilio:
        bot = LiveBot(context, telegram, twilio)
        bot.clock = twilio.clock = StoppedClock()
        player, played = Player(Field(bot)), []
        async with bot.running():
            for line, (keyword, value), (following, _) in zip(lines, steps, [*steps[1:], (None, "")], strict=True):
                shown = await player.play(keyword, value, following)
                played += [line, *(f"{INDENT}{each}" for each in shown)]
    assert telegram.broken_rules + twilio.broken_rules == []
    return "\n".join(played) + "\n"


def _parse(line):
    if not line or line.startswith("#"):
        return None, ""
    if not (step := _STEP.fullmatch(line)):
        raise ValueError(f"This is neither a step, a comment nor an indented line: {line}")
    return step[1].removesuffix(":"), step[2]


def _set_up(steps, monkeypatch):
    """Puts the settings and the study file in place, and returns the context that the bot loads from them."""
    # First, since it is cached for every other test and must not see this recording's settings.
    default = default_context()
    settings, study = ([value for keyword, value in steps if keyword == kind] for kind in ("setting", "study"))
    monkeypatch.delenv("DIETCHAT_BURST_SECONDS", raising=False)
    for setting in settings:
        monkeypatch.setenv(*setting.split("=", 1))
    if study:
        Path("study.toml").write_text("\n".join(["version = 1", *study]), encoding="utf-8")
    options = load_context(load_settings()).options
    return replace(default, options=options)


class Player:
    """Does what each step says, as the people and the programme would."""

    def __init__(self, field):
        self._field, self._bot = field, field.bot
        self._phone = None
        self._roster_lines = []
        self._enumerator_codes = {}

    async def play(self, keyword, value, following):
        """Returns the lines to show under the step. `following` is the next line's keyword."""
        match keyword:
            case None | "setting" | "study":
                return []
            case "phone":
                channel, address, *_ = value.split()
                self._phone = self._bot.phone(channel, int(address) if channel == "telegram" else address)
                return []
            case ">" | ">>":
                return await self._send(self._phone.text(self._typed(value)), is_last=following != ">>")
            case "tap" | "tap earlier":
                return await self._send(self._tap(value, skip=int(keyword == "tap earlier")))
            case "voice note":
                return await self._send(self._phone.voice_note())
            case "wait":
                count, unit = value.split()
                until = self._bot.clock() + timedelta(**{f"{unit.removesuffix('s')}s": float(count)})
                return self._show(await self._field.run(until), is_reply=False) or ["(nothing is sent)"]
            case "recorded":
                return describe_records(self._field)
            case _:
                return await self._manage(keyword, value, following)

    async def _manage(self, keyword, value, following):
        """The steps that the programme takes."""
        match keyword:
            case "roster":
                self._roster_lines.append(value)
                if following == "roster":
                    return []
                self._field.enrol(*csv.DictReader(self._roster_lines, skipinitialspace=True))
                self._roster_lines = []
            case "invite enumerator":
                id, language = value.split()
                code = self._enumerator_codes[id] = new_code()
                self._field.sql(invite, id, language, code, self._bot.clock() + timedelta(days=7))
            case "revoke enumerator":
                self._field.sql(revoke, value)
            case _:
                raise ValueError(f"There is no step called '{keyword}'.")
        return self._show(await self._settle(), is_reply=False)

    def _typed(self, text):
        def code(found):
            code = self._enumerator_codes.get(found[1]) or self._field.code_of(found[1])
            # Telegram's link sends the code without dashes.
            return code if text.startswith("/start") else grouped(code)

        return re.sub(r"\{code of (\S+)\}", code, text).replace("\\n", "\n")

    def _tap(self, label, skip):
        messages = [sent.message for sent in reversed(self._field.sent) if sent.to == self._phone.id]
        found = [(message, button) for message in messages for button in message.buttons if button.label == label]
        if len(found) <= skip:
            raise ValueError(f"There is no button '{label}' to tap. The last message is: {messages[:1]}")
        return self._phone.tap(*found[skip])

    async def _send(self, payload, is_last=True):
        if (status := await self._phone.provider.post(payload)) != 200:
            return [f"(turned away with HTTP status {status})"]
        if not is_last:
            return []
        return self._show(await self._settle(), is_reply=True) or ["(no reply)"]

    async def _settle(self):
        self._bot.clock.advance(seconds=SECONDS_A_STEP)
        sent = await self._field.settle()
        if self._field.sql(read_pending):
            await let_finish(self._bot)
        return sent

    def _show(self, messages, is_reply):
        lines = []
        for sent in sorted(messages, key=lambda sent: (sent.at, str(sent.to))):
            if not (is_reply and sent.to == self._phone.id):
                at = sent.at.astimezone(START.tzinfo)
                lines.append(f"({_day_name(at)} at {at:%H:%M}, to {_phone_name(sent.to)})")
            lines += describe_message(sent.message)
        return lines


def _day_name(day):
    return f"{day:%A} {day.day} {day:%B}"


def _phone_name(address):
    if isinstance(address, int):
        return f"telegram {address}"
    return address.replace(":", " ") if address.startswith("whatsapp:") else f"sms {address}"


def describe_message(message):
    first, *rest = [*([f"(picture: {message.picture})"] if message.picture else []), *message.text.split("\n")]
    lines = [f"< {first}", *(f"| {line}" if line else "|" for line in rest)]
    buttons = " ".join(f"[{': '.join(filter(None, (each.label, each.description)))}]" for each in message.buttons)
    if buttons:
        lines.append(f"| {message.menu_label} ▾ {buttons}" if message.style == "list" else f"| {buttons}")
    return lines


def describe_records(field):
    lines = [line for row in field.interviews() for line in _describe_interview(row)] or ["No interview"]
    for contact in field.contacts():
        visit = f"{contact.respondent_id}, round {contact.round}, visit {contact.visit}"
        lines.append(f"{visit}: {contact.status}, reminders: {contact.reminders}, calls: {contact.calls}")
    people, turns = (field.sql(_count_rows, table) for table in (respondents, transcripts))
    return [*lines, f"People on the roster: {people}. Turns in the transcripts: {turns}."]


def _count_rows(connection, table):
    return connection.scalar(select(func.count()).select_from(table))


def _describe_interview(row):
    if row.status == BLANK:
        return ["An opt-out by someone who was asked nothing"]
    record = Record.model_validate_json(row.record)
    whose = f" of {row.respondent_id}" * bool(row.respondent_id) + f" by {row.enumerator_id}" * bool(row.enumerator_id)
    facts = filter(None, (record.instrument, record.channel, record.language, record.country))
    details = [
        _describe_consent(record),
        *(_describe_food(food, record) for food in record.foods),
        *(f"{meal}: not remembered" for meal, how in record.occasions.items() if how == "forgotten"),
        *map(_describe_amount, record.amounts),
        *(f"answer to {question}: {answer or 'skipped'}" for question, answer in record.own_answers.items()),
        *([f"screened out by: {record.screened_out}"] if record.screened_out else []),
        *_describe_results(record),
    ]
    heading = f"Interview{whose} ({', '.join(facts)}) about {_day_name(record.recalled_day)}: {row.status}"
    return [heading, *(f"  {line}" for line in details)]


def _describe_consent(record):
    parts = [f"consent: {record.consent or 'not answered'}", *([f"age {record.age}"] if record.age else [])]
    for who, agreement in (("guardian", record.guardian), ("child", record.assent)):
        parts += [f"{who} {'agreed' if agreement.agreed else 'refused'}"] if agreement else []
    return ", ".join(parts)


def _describe_food(food, record):
    dish = next((f" (in {each.words})" for each in record.foods if each.id == food.dish_id), "")
    notes = [
        "a dish" if food.is_dish else food.group or "no group",
        food.basis not in (None, "matched") and food.basis,
        food.first_words and f'first called "{food.first_words}"',
        food.deep_fried and f"deep fried ({food.deep_fried})",
        food.stated_amount and f'amount "{food.stated_amount}"',
    ]
    return f"{food.occasion or 'no meal'}: {food.words}{dish} = {', '.join(filter(None, notes))}"


def _describe_amount(amount):
    how = f"cube {amount.cube}" if amount.method == "cubes" and amount.cube else amount.method
    return f"amount of {amount.group}: {amount.category} ({how})"


def _describe_results(record):
    if score := record.score:
        for category in ("middle", "high", "very_high"):
            if groups := [group for group, found in score.categories.items() if found == category]:
                yield f"scored {category}: {', '.join(groups)}"
        yield f"GDQS {score.gdqs:g} (plus {score.gdqs_plus:g}, minus {score.gdqs_minus:g}), {score.risk} risk"
    if calcium := record.calcium:
        for item in (item for item in calcium.items if item.frequency != "never"):
            added = f", added calcium: {item.added_calcium}" if item.added_calcium else ""
            yield f"{item.item}: {item.frequency}, portion {item.portion}{added} = {item.mg_per_day:g} mg a day"
        yield f"Calcium {calcium.mg_per_day:g} mg a day"
    if mesa := record.mesa:
        foods = dict.fromkeys(f"{each.food} ({each.occasion})" for each in mesa.foods if each.food)
        yield f"MESA counts {mesa.food_count}: {', '.join(foods) or 'nothing'}"
        for name, answer in (("yes", True), ("unknown", None)):
            if items := [item for item, found in mesa.items.items() if found is answer]:
                yield f"MESA items that are {name}: {', '.join(items)}"
