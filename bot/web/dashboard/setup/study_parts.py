"""The forms that describe a study, but for its own questions."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import count

from babel.numbers import get_territory_currencies

from bot.config.places import main_zone, zones_of
from bot.config.wordings import require_instrument
from bot.errors import UserError
from bot.operations.checklist import today_in
from bot.operations.study_templates import consent_text, design_of
from bot.web.dashboard.rendering import country_name, every_country, language_name
from bot.web.dashboard.setup.study_form import Options, StudyForm
from dialogues.engine.context import Context
from dialogues.instruments import INSTRUMENTS
from study.protocol import Study

# The sections of a study that have a table for each country.
_BY_COUNTRY = ("countries", "by_country", "incentives", "prices", "providers")


@dataclass(frozen=True)
class Surroundings:
    """`locale` is the page's, and `at` says which round, question or country the form is about."""

    context: Context
    locale: str
    now: datetime
    at: str
    kind: str
    roster_columns: list[str]

    def language(self, code: str) -> str:
        return language_name(self.locale, code)

    def country(self, code: str) -> str:
        return country_name(self.locale, code)


def basics(form: StudyForm, around: Surroundings) -> None:
    _, study = form.gettext, form.study
    form.key(("name",), _("Name of the study"), hint=_("People see it at the top of the interview."), required=True)
    hint = _("It goes into the consent text of a language that you add.") if study else _("The consent text names it.")
    organisation = form.key(("organisation",), _("Your organisation"), hint=hint, required=not study)
    hint = _("Whom people can ask, such as a name and a number.")
    form.key(("contact",), _("Contact"), hint=hint, required=not study)
    options = _instruments(form)
    instrument = form.key(("instrument",), _("Questionnaire"), "radio", options=options, default="gdqs") or "gdqs"
    zones = _countries(form, around)
    form.group()
    offered = sorted(((code, around.language(code)) for code in around.context.wordings), key=lambda each: each[1])
    hint = _("With more than one, each person chooses, unless your list of people says which.")
    present = form.present("languages") or [around.locale]
    ticked = form.ask(
        "languages", ("languages",), _("Languages"), "checkbox", present, hint=hint, options=offered, required=True
    )
    languages = [code for code in dict.fromkeys([*present, *(ticked or ())]) if code in (ticked or ())]
    form.set(("languages",), languages)
    if lacking := [around.language(code) for code in languages if not _is_worded(around.context, code, instrument)]:
        form.errors["languages"] = _("This questionnaire is not translated into: %s.") % ", ".join(lacking)
    elif study:
        for language in (code for code in languages if code not in study.languages):
            _added_language(form, around, study, language, organisation or study.name)
    else:
        design, today = design_of(instrument), today_in(zones, around.now)
        form.set(
            ("consent",), {code: consent_text(around.context, code, instrument, organisation) for code in languages}
        )
        days = {"opens": today, "closes": today + timedelta(design.days - 1)}
        form.set(("rounds", 0), {"id": "1", **days, "schedule": design.schedule})
        form.set(("sending", "channel"), "web")


def _instruments(form: StudyForm) -> Options:
    _ = form.gettext
    known = {
        "gdqs": (_("Diet quality (GDQS)"), _("What an adult ate yesterday, with amounts.")),
        "mesa": (_("School-age children (MESA)"), _("What a child ate yesterday, with no amounts.")),
        "calcium": (_("Calcium"), _("Foods that give calcium, over the past 7 days.")),
    }
    return [(id, *known.get(id, (each.name,))) for id, each in INSTRUMENTS.items()]


def _is_worded(context: Context, language: str, instrument: str) -> bool:
    with suppress(UserError):
        require_instrument(context.wordings, [language], instrument)
        return True
    return False


def _countries(form: StudyForm, around: Surroundings) -> list[str]:
    """Returns their time zones."""
    _, present = form.gettext, form.present("countries") or {}
    form.group(look="across")
    options, chosen = [("", "–"), *((code, around.country(code)) for code in every_country(around.locale))], {}
    for row in form.rows("country", len(present) + 1):
        label, value = _("Another country") if row else _("Country"), next(iter([*present][row:]), None)
        is_needed = not (row or form.study)
        if code := form.ask(
            f"country.{row}", ("countries",), label, "select", value, options=options, required=is_needed
        ):
            chosen[code] = present.get(code) or main_zone(code) or "UTC"
            form.set(("countries", code), chosen[code])
    for code in present.keys() - chosen.keys():
        for section in _BY_COUNTRY:
            form.set((section, code), None)
    return list(chosen.values())


def _added_language(form: StudyForm, around: Surroundings, study: Study, language: str, organisation: str) -> None:
    _ = form.gettext
    form.group(around.language(language), _("Your own texts are needed in this language too."))
    if study.consent:
        default = consent_text(around.context, language, study.instrument, organisation)
        form.key(("consent", language), _("Consent text"), "area", default=default, required=True)
    for at, question in enumerate(study.questions):
        choices = ((["choices", id], texts) for id, texts in question.choices.items())
        for keys, texts in [(["text"], question.text), *choices]:
            form.key(("questions", at, *keys, language), texts[study.languages[0]], required=True)


def consent(form: StudyForm, around: Surroundings, study: Study) -> None:
    _ = form.gettext
    form.group(hint=_("Put in the text that your ethics board approved. The interview adds the question of consent."))
    for code in study.languages:
        default = consent_text(around.context, code, study.instrument, study.organisation or study.name)
        form.key(("consent", code), around.language(code), "area", default=default, required=True)


def ages(form: StudyForm, around: Surroundings, study: Study) -> None:
    _ = form.gettext
    form.group(hint=_("For the GDQS, from 15. Under 18, a guardian consents as well."), look="across")
    youngest = form.key(("min_age",), _("Youngest age"), "number", required=True)
    form.require_order(youngest, form.key(("max_age",), _("Oldest age, if there is a limit"), "number"))


def one_round(form: StudyForm, around: Surroundings, study: Study) -> None:
    _, at = form.gettext, int(around.at)
    design, today = design_of(study.instrument), today_in(study.countries.values(), around.now)
    opens = max([today, *(each.closes + timedelta(1) for each in study.rounds)])
    id = next(str(number) for number in count(at + 1) if str(number) not in [each.id for each in study.rounds])
    hint = _("It names the round in the exports, such as baseline.")
    form.key(("rounds", at, "id"), _("Name of the round"), default=id, hint=hint, required=True)
    form.group(look="across")
    _days(form, ("rounds", at), opens, opens + timedelta(design.days - 1))
    form.group()
    schedules = [
        ("once", _("Once")),
        ("twice", _("Twice"), _("One to two weeks apart.")),
        ("three_recalls", _("Three times"), _("Unannounced, for two weekdays and one weekend day.")),
    ]
    label = _("How often each person is asked")
    form.key(("rounds", at, "schedule"), label, "radio", options=schedules, default=design.schedule)
    options = [("", _("The same as the study")), *(option[:2] for option in _instruments(form))]
    form.key(("rounds", at, "instrument"), _("Questionnaire"), "select", options=options)


def _days(form: StudyForm, keys: tuple[str | int, ...], opens: date | None = None, closes: date | None = None) -> None:
    _ = form.gettext
    first = form.key((*keys, "opens"), _("First day"), "date", default=opens, required=bool(opens))
    last = form.key((*keys, "closes"), _("Last day"), "date", default=closes, required=bool(closes))
    if first and last and last < first:
        form.errors[form.fields[-1].name] = _("The last day is before the first.")


def _channels(form: StudyForm) -> Options:
    _ = form.gettext
    return [
        ("web", _("Web link"), _("You hand out the links. With a public address and an SMS provider, they are sent.")),
        ("sms", "SMS"),
        ("whatsapp", "WhatsApp"),
        ("telegram", "Telegram"),
    ]


def sending(form: StudyForm, around: Surroundings, study: Study) -> None:
    _ = form.gettext
    hint = _("Your list of people can give someone another channel.")
    form.key(("sending", "channel"), _("Channel"), "radio", options=_channels(form), hint=hint, required=True)
    form.key(("sending", "fall_back_to_sms"), _("Invite by SMS when that channel fails"), "flag")
    form.group(_("Quiet hours"), _("No invitation or reminder goes then, in each person's own time."), "across")
    form.key(("sending", "quiet_from"), _("From"), "time", required=True)
    form.key(("sending", "quiet_until"), _("Until"), "time", required=True)
    form.group(_("Reminders"), look="across")
    form.key(("sending", "reminders"), _("How many at most"), "number", required=True)
    form.key(("sending", "reminder_hours"), _("Hours between them"), "number", required=True)
    form.group(_("Days with no messages"), _("Such as feast days."), "across")
    keys, present = ("sending", "blackout"), study.sending.blackout
    rows = form.rows("day", len(present) + 2)
    days = [form.ask(f"day.{row}", keys, _("Day"), "date", next(iter(present[row:]), None)) for row in rows]
    form.set(keys, list(dict.fromkeys(filter(None, days))))


def one_country(form: StudyForm, around: Surroundings, study: Study) -> None:
    _, code = form.gettext, around.at
    keys = ("by_country", code)
    form.group(around.country(code), _("Leave blank what is the same as in the rest of the study."))
    zones = [(zone, zone) for zone in dict.fromkeys([study.countries[code], *zones_of(code)])]
    form.key(("countries", code), _("Time zone"), "select", options=zones, required=True)
    form.key((*keys, "contact"), _("Contact"))
    options = [("", _("The same as the study")), *(option[:2] for option in _channels(form))]
    form.key((*keys, "channel"), _("Channel"), "select", options=options)
    form.group(_("Consent text"))
    for language in study.languages:
        form.key((*keys, "consent", language), around.language(language), "area")
    for each in study.rounds:
        form.group(_("Round %s") % each.id, f"{each.opens} – {each.closes}", "across")
        _days(form, (*keys, "rounds", each.id))


def incentive(form: StudyForm, around: Surroundings, study: Study) -> None:
    _ = form.gettext
    form.group(hint=_("Airtime for each finished interview. For none, leave the amount blank."))
    for code in study.countries or study.incentives:
        keys, others = ("incentives", code), dict(form.changes)
        form.group(around.country(code), look="across")
        amount = form.key((*keys, "amount"), _("Amount"), "number")
        currency = next(iter(get_territory_currencies(code)), None)
        form.key((*keys, "currency"), _("Currency"), default=currency, required=amount is not None)
        form.key((*keys, "budget"), _("Budget for the whole study"), "number", required=amount is not None)
        form.group()
        form.key((*keys, "automatic"), _("Pay through Africa's Talking, if it is connected"), "flag", default=True)
        if amount is None:
            form.changes = others
            form.set(keys, None)


def prices(form: StudyForm, around: Surroundings, study: Study) -> None:
    _ = form.gettext
    form.group(hint=_("What your providers charge, for the forecast. The web link and Telegram cost nothing."))
    form.key(("currency",), _("Currency"), required=True)
    labels = {
        "sms_sent": _("SMS segment sent"),
        "sms_received": _("SMS segment received"),
        "whatsapp_message": _("WhatsApp message, either way"),
        "whatsapp_reply": _("Meta's charge for a reply"),
        "whatsapp_template": _("Meta's charge for an invitation"),
    }
    for code in study.countries or study.prices:
        form.group(around.country(code), look="across")
        for key, label in labels.items():
            form.key(("prices", code, key), label, "number")


def results(form: StudyForm, around: Surroundings, study: Study) -> None:
    _ = form.gettext
    hint = _("That can change what they eat and say in later rounds.")
    form.key(("feedback",), _("Tell people about their diet at the end"), "flag", hint=hint)
    columns = [(name, name) for name in dict.fromkeys([*study.export_columns, *around.roster_columns])]
    if columns:
        label = _("Columns of your list that exports may carry")
        hint = _("They go in the data with typed words, so tick no names. Analysts get only the design, site and sex.")
        form.key(("export_columns",), label, "checkbox", options=columns, hint=hint)
