"""The rounds' messages, cost and airtime, if each person who responds finishes after the first invitation."""

import hashlib
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date, timedelta
from functools import cache, partial
from pathlib import Path
from typing import Any, Final

from sqlalchemy import Connection, select

from bot.config.context import load_context
from bot.config.places import Place, place_of
from bot.config.settings import ALL_COUNTRIES, Settings
from bot.conversation import notices
from bot.errors import UserError
from bot.invitations.routing import first_address, is_handed_link, is_invited_by_link, routing_faults, sample_link
from bot.invitations.templates import all_templates, approval_of
from bot.operations.progress import SILENT, Progress
from bot.operations.rounds import study_with_rounds
from bot.operations.storage import transaction
from bot.operations.tasks import Busy, list_tasks, start_task
from bot.outbound.limits import SHARE_OPEN_TO_NEW_INTERVIEWS
from bot.providers.messages import PAID_CHANNELS, Address
from bot.providers.registry import Providers
from bot.runtime import Runtime
from bot.simulation.lengths import Length, billed, interview_length
from bot.store.tasks import Task, remove_task
from dialogues.engine.context import Context
from dialogues.engine.incentive import money
from dialogues.engine.messages import Channel
from study.database import snapshot
from study.names import country_name
from study.notes import read_notes
from study.protocol import VISITS, Prices, Round, Study
from study.roster.people import Respondent, read_roster
from study.rounds.case import is_outside_ages
from study.rounds.days import Days, days_of
from study.rounds.hours import Hours, days_from
from study.tables import links, respondents

QUEUE: Final = "forecast"
# A page's forecast is worked out again after this long, as people who join and approved templates change it too.
FRESH_SECONDS: Final = 300
FEW_PEOPLE: Final = 500
_COUNTS = ("interviews", "invitations", "sent", "received")

# The round, the country and the channel.
LineKey = tuple[str, str, str]


@dataclass(frozen=True)
class Group:
    """People who cost the same. Those with no channel get no message: they are phoned, or handed their link."""

    country: str | None
    channel: Channel | None
    language: str | None
    # The channel carries only the invitations, and the interview is on the web.
    by_link: bool


@dataclass
class Line:
    """`sent` includes invitations. `sent` and `received` count SMS segments. `cost` is None without prices."""

    round: str
    country: str | None
    channel: str
    people: int = 0
    interviews: float = 0
    invitations: float = 0
    sent: float = 0
    received: float = 0
    cost: float | None = 0


def plan_rounds(settings: Settings, response_rate: float, progress: Progress = SILENT) -> dict[str, Any]:
    """The expected messages and cost, if that percentage of people finish each visit."""
    study = study_with_rounds(settings)
    if not 0 <= response_rate <= 100 or 0 < response_rate < 1:
        raise UserError("--response-rate is a percentage, such as 60.")
    progress.begin("Rehearsing the interviews")
    with transaction(settings) as connection:
        lines, warnings = _forecast_messages(connection, study, load_context(settings), settings, response_rate / 100)
        incentives, short = _forecast_incentives(read_roster(connection), study, settings.place, response_rate / 100)
    if not (lines or warnings):
        raise UserError("There is nobody to invite. Add people with: dietchat roster import FILE")
    rows: list[dict[str, Any]] = [
        asdict(line)
        | {name: round(getattr(line, name)) for name in _COUNTS}
        | {"cost": line.cost and round(line.cost, 2)}
        for line in lines
    ]
    columns = {name: [row[name] for row in rows] for name in (*_COUNTS, "cost")}
    total = {name: None if None in cells else round(sum(cells), 2) for name, cells in columns.items()}
    return {
        "response_rate": response_rate,
        "currency": study.currency,
        "lines": rows,
        "total": total,
        "incentives": incentives,
        "warnings": [*warnings, *short],
    }


def forecast_task(bot: Runtime, study: Study, rate: int) -> Task | None:
    """Runs `plan_rounds` as a task, or returns a recent one for the same study and roster. None if too many run."""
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
    work = partial(_plan_as_task, rate=rate)
    try:
        return start_task(settings, bot.database, work, queue=QUEUE, owner=owner, about={}, is_brief=is_brief)
    except Busy:
        return None


def _plan_as_task(settings: Settings, folder: Path, progress: Progress, rate: int) -> object:
    return plan_rounds(settings, rate, progress)


class Forecast:
    def __init__(self, study: Study, context: Context, settings: Settings, response: float) -> None:
        self._study = study
        self._context = context
        self._settings = settings
        self._response = response
        self._length = cache(self._rehearse)
        self._lines: dict[LineKey, Line] = {}
        self._daily: defaultdict[str, defaultdict[date, float]] = defaultdict(lambda: defaultdict(float))
        self._short: Counter[str] = Counter()
        # WhatsApp messages within the window, by the month and then the line.
        self._replies: defaultdict[date, defaultdict[LineKey, float]] = defaultdict(lambda: defaultdict(float))

    @property
    def lines(self) -> list[Line]:
        order = [round.id for round in self._study.rounds]
        return [self._with_replies(key) for key in sorted(self._lines, key=lambda key: (order.index(key[0]), key))]

    def _with_replies(self, key: LineKey) -> Line:
        """Adds Meta's charge for replies. Each month's free ones are shared out among all lines."""
        line, prices, free = self._lines[key], self._study.prices.get(key[1]), self._study.whatsapp_free_replies
        months = (month for month in self._replies.values() if month.get(key))
        charged = sum(month[key] * max(0, 1 - free / sum(month.values())) for month in months)
        return replace(line, cost=(line.cost or 0) + charged * prices.whatsapp_reply) if prices else line

    def add(self, round: Round, group: Group, ids: Sequence[str]) -> None:
        sending, channel = self._study.sending, "web" if group.by_link else group.channel or "enumerator"
        free = tuple(day for day in days_from(round.opens, round.closes) if day not in sending.blackout)
        plans = [days_of(id, round, sending, (), free, VISITS[round.schedule]) for id in ids]
        self._short[round.id] += sum(len(plan) < VISITS[round.schedule] for plan in plans)
        line = self._lines.setdefault((round.id, group.country or "", channel), Line(round.id, group.country, channel))
        line.people += len(ids)
        for day, visits in Counter(day for plan in plans for day in plan).items():
            line.interviews += visits * self._response
            if group.channel:
                self._add_messages(line, round, group, self._reminder_days(day, free), day, visits)

    def warnings(self) -> Iterator[str]:
        for round, people in (+self._short).items():
            yield f"Round {round}: its window cannot hold every visit of {people:,} people. Make it longer."
        settings, sending = self._settings, self._study.sending
        paid = settings.paid_messages_per_day * SHARE_OPEN_TO_NEW_INTERVIEWS
        yield from self._over("paid", paid, "SMS and WhatsApp messages", "DIETCHAT_PAID_MESSAGES_PER_DAY")
        begun = settings.new_conversations_per_day
        yield from self._over("begun", begun, "interviews", "DIETCHAT_NEW_CONVERSATIONS_PER_DAY")
        if day := next(iter(self._daily["invited"]), None):
            minutes = sum((end - start).total_seconds() for start, end in Hours(sending, "UTC").spans(day)) / 60
            yield from self._over("invited", minutes * sending.per_minute, "invitations", "sending.per_minute")

    def _rehearse(self, country: str | None, instrument: str, channel: Channel, language: str | None) -> Length:
        context = replace(self._context, options=self._context.options.in_country(country))
        return interview_length(context, instrument, channel, language)

    def _add_messages(self, line: Line, round: Round, group: Group, later: Days, day: date, visits: int) -> None:
        assert group.channel
        channel, finishing = group.channel, visits * self._response
        silent, instrument = visits - finishing, self._study.instrument_in(round)
        # Countries with no texts of their own share one rehearsal.
        country = group.country if group.country in self._study.by_country else None
        length = Length(0, 0, 0) if group.by_link else self._length(country, instrument, channel, group.language)
        first, again = (billed(channel, self._invitation(group, channel, kind)) for kind in ("invitation", "reminder"))
        inviting = visits * first + silent * len(later) * again
        sent, received = finishing * length.billed_sent, finishing * length.billed_received
        line.invitations += visits + silent * len(later)
        line.sent += inviting + sent
        line.received += received
        if prices := self._study.prices.get(group.country or ""):
            line.cost = (line.cost or 0) + _cost(prices, channel, inviting, sent, received)
        elif channel in PAID_CHANNELS:
            line.cost = None
        if channel == "whatsapp":
            self._replies[day.replace(day=1)][line.round, line.country or "", line.channel] += sent
        self._daily["begun"][day] += finishing
        for on, invited, replies in [(day, visits, finishing * length.sent), *((on, silent, 0) for on in later)]:
            self._daily["invited"][on] += invited
            self._daily["paid"][on] += invited + replies if channel in PAID_CHANNELS else 0

    def _invitation(self, group: Group, channel: Channel, kind: str) -> str:
        speakers, name = notices.voices(self._context, channel, [group.language]), self._study.name
        if group.by_link:
            return notices.link_invitation(speakers, name, kind, sample_link(self._settings)).text
        return notices.invitation(speakers, name, kind).text

    def _reminder_days(self, day: date, free: Days) -> Days:
        days: list[date] = []
        for _ in range(self._study.sending.reminders):
            day += timedelta(hours=self._study.sending.reminder_hours)
            day = next((each for each in free if each >= day), date.max)
            if day == date.max:
                break
            days.append(day)
        return tuple(days)

    def _over(self, name: str, most: float, what: str, setting: str) -> Iterator[str]:
        day, peak = max(self._daily[name].items(), key=lambda item: item[1], default=(None, 0))
        if peak > most:
            yield (
                f"On {day}, about {peak:,.0f} {what} are expected, and there is room for {most:,.0f}."
                f" Raise {setting}, or make the window longer."
            )


def _cost(prices: Prices, channel: Channel, inviting: float, sent: float, received: float) -> float:
    if channel == "sms":
        return (inviting + sent) * prices.sms_sent + received * prices.sms_received
    if channel == "whatsapp":
        return inviting * prices.whatsapp_template + (inviting + sent + received) * prices.whatsapp_message
    return 0


def _forecast_messages(
    connection: Connection, study: Study, context: Context, settings: Settings, response: float
) -> tuple[list[Line], list[str]]:
    """The forecast for the current roster, and warnings of anything that would keep it from coming true."""
    providers = Providers(settings)
    joined = {
        (id, address.partition(":")[0])
        for id, address in connection.execute(select(links.c.respondent_id, links.c.address))
    }
    groups: defaultdict[Group, list[Respondent]] = defaultdict(list)
    remarks: Counter[str] = Counter()
    roster = list(read_roster(connection))
    for person in filter(lambda person: person.active, roster):
        country = place_of(person, study, settings.place).country
        local = study.in_country(country)
        channel, remark = _channel(person, local, joined)
        if by_link := channel in ("web", *PAID_CHANNELS) and is_invited_by_link(providers, local, person):
            address = (
                None if is_handed_link(providers, local, settings, person) else first_address(providers, local, person)
            )
            channel = address.channel if address else None
        remarks[remark] += 1
        is_cold = channel in PAID_CHANNELS and channel in providers.channels and (person.id, channel) not in joined
        if is_cold and not first_address(providers, local, person):
            where = country_name(country) if country else "no known country"
            remarks[f"Counted, but never invited, as no provider reaches their numbers in {where}"] += 1
        if channel or by_link or person.channel == "enumerator":
            groups[Group(country, channel, person.language, by_link)].append(person)
    forecast = Forecast(study, context, settings, response)
    for group, people in groups.items():
        for round in study.in_country(group.country).rounds:
            ids = [each.id for each in people if not is_outside_ages(each, study.instrument_in(round), study.ages)]
            forecast.add(round, group, ids)
    warnings = [f"{remark}: {count:,}." for remark, count in remarks.items() if remark]
    warnings += dict.fromkeys(
        warning for group in groups for warning in _missing_setup(group, study, settings, providers)
    )
    warnings += routing_faults(providers, study, settings, roster)
    notes = read_notes(connection)
    approvals = (approval_of(*each, notes) for each in all_templates(context, study.name, providers))
    on_whatsapp = [person for group, people in groups.items() if group.channel == "whatsapp" for person in people]
    if on_whatsapp and not all(each and each.status == "approved" for each in approvals):
        instead = _without_templates(on_whatsapp, study, providers)
        warnings.append(
            f"Until the WhatsApp templates are approved, invitations {instead}. See: dietchat rounds templates"
        )
    return forecast.lines, [*warnings, *forecast.warnings()]


def _without_templates(people: Sequence[Respondent], study: Study, providers: Providers) -> str:
    by_sms = sum(bool(each.phone and providers.for_invitation(Address("sms", each.phone), study)) for each in people)
    if not (by_sms and study.sending.fall_back_to_sms):
        return "cannot go"
    return "go by SMS" if by_sms == len(people) else f"go by SMS to {by_sms:,} people, and cannot go to the rest"


def _channel(person: Respondent, study: Study, joined: set[tuple[str, str]]) -> tuple[Channel | None, str]:
    channel = person.channel or study.sending.channel
    if channel == "enumerator":
        return None, ""
    if channel == "api":
        return None, "Left out, as another system writes to them"
    if channel == "web" or (person.id, channel) in joined or (person.phone and channel != "telegram"):
        return channel, ""
    if person.phone and study.sending.fall_back_to_sms:
        return "sms", "Counted under SMS, as they have not joined on Telegram"
    return None, "Left out, as they cannot be reached until they join with their code"


def _missing_setup(group: Group, study: Study, settings: Settings, providers: Providers) -> Iterator[str]:
    if group.channel and group.channel not in providers.channels:
        yield f"People are to be invited on {group.channel}, which is not set up. See: dietchat doctor"
    if group.channel in PAID_CHANNELS:
        country = group.country or "people of no known country"
        if group.country not in study.prices:
            yield f"The study file has no prices for {country}, so that cost is missing."
        elif group.channel == "whatsapp" and "whatsapp_reply" not in study.prices[country].model_fields_set:
            yield f"Meta charges for WhatsApp replies too. To count that, set whatsapp_reply under [prices.{country}]."
        if settings.allowed_countries and settings.allowed_countries.isdisjoint({group.country, ALL_COUNTRIES}):
            yield f"DIETCHAT_ALLOWED_COUNTRIES leaves out {country}, so nobody there is invited."


def _forecast_incentives(
    people: Iterable[Respondent], study: Study, default: Place, response: float
) -> tuple[list[dict[str, Any]], list[str]]:
    """A line for each country with an incentive, and warnings. `cost` is what paying everyone would take."""
    visits: Counter[str | None] = Counter()
    for person in (person for person in people if person.active and study.incentives):
        rounds = (each for each in study.rounds if not is_outside_ages(person, study.instrument_in(each), study.ages))
        visits[place_of(person, study, default).country] += sum(VISITS[round.schedule] for round in rounds)
    lines, warnings = [], []
    for country, each in study.incentives.items():
        count = round(visits[country] * response)
        about = {"country": country, "currency": each.currency, "amount": each.amount, "payments": count}
        lines.append(about | {"cost": count * each.cents / 100, "budget": each.budget})
        if count * each.cents > each.budget_cents:
            warnings.append(
                f"Airtime in {country_name(country)} would cost {money(count * each.cents, each.currency)}, and the"
                f" budget pays {each.budget_cents // each.cents:,} of {count:,} interviews. The rest are promised none."
            )
    return lines, warnings
