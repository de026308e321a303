"""The forecast for the roster as it stands, and all that would keep it from coming true."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from sqlalchemy import Connection, select

from bot.config.settings import ALL_COUNTRIES, Settings
from bot.conversation.cases import place_of
from bot.invitations.templates import all_templates
from bot.operations.forecast import Forecast, Group, Line
from bot.providers.messages import PAID_CHANNELS
from dialogues.engine.context import Context
from dialogues.engine.messages import Channel
from study.protocol import Study
from study.roster.people import Respondent, read_roster
from study.rounds.case import is_too_young
from study.rounds.notes import read_notes
from study.tables import links


def outlook(
    connection: Connection, study: Study, context: Context, settings: Settings, response: float
) -> tuple[list[Line], list[str]]:
    joined = {
        (id, address.partition(":")[0])
        for id, address in connection.execute(select(links.c.respondent_id, links.c.address))
    }
    groups: defaultdict[Group, list[Respondent]] = defaultdict(list)
    remarks: Counter[str] = Counter()
    for person in filter(lambda person: person.active, read_roster(connection)):
        channel, remark = _channel(person, study, joined)
        remarks[remark] += 1
        if channel or person.channel == "enumerator":
            groups[Group(place_of(person, study, settings.place).country, channel, person.language)].append(person)
    forecast = Forecast(study, context, settings, response)
    for round in study.rounds:
        for group, people in groups.items():
            forecast.add(
                round, group, [each.id for each in people if not is_too_young(each, study.instrument_in(round))]
            )
    warnings = [f"{remark}: {count:,}." for remark, count in remarks.items() if remark]
    warnings += dict.fromkeys(warning for group in groups for warning in _missing(group, study, settings))
    notes = read_notes(connection)
    approvals = (each.approval(notes) for each in all_templates(context, study.name, settings.twilio_account_sid))
    if any(group.channel == "whatsapp" for group in groups) and not all(
        a and a.status == "approved" for a in approvals
    ):
        instead = "go by SMS" if study.sending.fall_back_to_sms else "cannot go"
        warnings.append(
            f"Until the WhatsApp templates are approved, invitations {instead}. See: dietchat rounds templates"
        )
    return forecast.lines, [*warnings, *forecast.warnings()]


def _channel(person: Respondent, study: Study, joined: set[tuple[str, str]]) -> tuple[Channel | None, str]:
    channel = person.channel or study.sending.channel
    if channel == "enumerator":
        return None, ""
    if channel == "api":
        return None, "Left out, as another system writes to them"
    if (person.id, channel) in joined or (person.phone and channel != "telegram"):
        return channel, ""
    if person.phone and study.sending.fall_back_to_sms:
        return "sms", "Counted under SMS, as they have not joined on Telegram"
    return None, "Left out, as they cannot be reached until they join with their code"


def _missing(group: Group, study: Study, settings: Settings) -> Iterator[str]:
    if group.channel and group.channel not in settings.channels:
        yield f"People are to be invited on {group.channel}, which is not set up. See: dietchat doctor"
    if group.channel in PAID_CHANNELS:
        country = group.country or "people of no known country"
        if group.country not in study.prices:
            yield f"The study file has no prices for {country}, so that cost is missing."
        if settings.allowed_countries and settings.allowed_countries.isdisjoint({group.country, ALL_COUNTRIES}):
            yield f"DIETCHAT_ALLOWED_COUNTRIES leaves out {country}, so nobody there is invited."
