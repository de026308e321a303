"""The forms that describe a study: a function for each part."""

from contextlib import suppress
from datetime import date, timedelta
from itertools import count
from typing import Any

from babel.numbers import get_territory_currencies

from bot.config.places import main_zone, zones_of
from bot.config.wordings import require_instrument
from bot.errors import UserError
from bot.operations.checklist import today_in
from bot.operations.study_templates import consent_text, design_of
from bot.web.dashboard.rendering import _, every_country
from bot.web.dashboard.setup.study_form import Options, StudyForm
from dialogues.engine.context import Context
from dialogues.instruments import INSTRUMENTS
from dialogues.own_questions.definition import NONE_CHOSEN, ROSTER, comparable
from study.export.programme_columns import roster_columns
from study.names import folded
from study.protocol import Study
from study.protocol_checks import Path as Keys

# The sections of a study that have a table for each country.
_BY_COUNTRY = ("countries", "by_country", "incentives", "prices", "providers")
_LONGEST_CODE = 16


def basics(form: StudyForm) -> None:
    study = form.study
    form.key(("name",), _("Name of the study"), hint=_("People see it at the top of the interview."), required=True)
    hint = _("It goes into the consent text of a language that you add.") if study else _("The consent text names it.")
    organisation = form.key(("organisation",), _("Your organisation"), hint=hint, required=not study)
    hint = _("Whom people can ask, such as a name and a number.")
    form.key(("contact",), _("Contact"), hint=hint, required=not study)
    options = _instruments(form)
    instrument = form.key(("instrument",), _("Questionnaire"), "radio", options=options, default="gdqs") or "gdqs"
    zones = _countries(form)
    form.group()
    offered = sorted(((code, form.language(code)) for code in form.context.wordings), key=lambda each: each[1])
    hint = _("With more than one, each person chooses, unless your list of people says which.")
    present = form.present("languages") or [form.request.language]
    ticked = form.ask(
        "languages", ("languages",), _("Languages"), "checkbox", present, hint=hint, options=offered, required=True
    )
    languages = [code for code in dict.fromkeys([*present, *(ticked or ())]) if code in (ticked or ())]
    form.set(("languages",), languages)
    if lacking := [form.language(code) for code in languages if not _is_worded(form.context, code, instrument)]:
        form.errors["languages"] = _("This questionnaire is not translated into: %s.") % ", ".join(lacking)
    elif study:
        for language in (code for code in languages if code not in study.languages):
            _added_language(form, study, language, organisation or study.name)
    else:
        design, today = design_of(instrument), today_in(zones, form.now)
        form.set(("consent",), {code: consent_text(form.context, code, instrument, organisation) for code in languages})
        days = {"opens": today, "closes": today + timedelta(design.days - 1)}
        form.set(("rounds", 0), {"id": "1", **days, "schedule": design.schedule})
        form.set(("sending", "channel"), "web")


def _instruments(form: StudyForm) -> Options:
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


def _countries(form: StudyForm) -> list[str]:
    """Returns their time zones."""
    present = form.present("countries") or {}
    form.group(look="across")
    options, chosen = [("", "–"), *((code, form.country(code)) for code in every_country(form.request.language))], {}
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


def _added_language(form: StudyForm, study: Study, language: str, organisation: str) -> None:
    form.group(form.language(language), _("Your own texts are needed in this language too."))
    if study.consent:
        default = consent_text(form.context, language, study.instrument, organisation)
        form.key(("consent", language), _("Consent text"), "area", default=default, required=True)
    for at, question in enumerate(study.questions):
        choices = ((["choices", id], texts) for id, texts in question.choices.items())
        for keys, texts in [(["text"], question.text), *choices]:
            form.key(("questions", at, *keys, language), texts[study.languages[0]], required=True)


def consent(form: StudyForm, study: Study) -> None:
    form.group(hint=_("Put in the text that your ethics board approved. The interview adds the question of consent."))
    for code in study.languages:
        default = consent_text(form.context, code, study.instrument, study.organisation or study.name)
        form.key(("consent", code), form.language(code), "area", default=default, required=True)


def ages(form: StudyForm, study: Study) -> None:
    form.group(hint=_("For the GDQS, from 15. Under 18, a guardian consents as well."), look="across")
    youngest = form.key(("min_age",), _("Youngest age"), "number", required=True)
    form.require_order(youngest, form.key(("max_age",), _("Oldest age, if there is a limit"), "number"))


def one_round(form: StudyForm, study: Study) -> None:
    at = int(form.at)
    design, today = design_of(study.instrument), today_in(study.countries.values(), form.now)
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
    first = form.key((*keys, "opens"), _("First day"), "date", default=opens, required=bool(opens))
    last = form.key((*keys, "closes"), _("Last day"), "date", default=closes, required=bool(closes))
    if first and last and last < first:
        form.errors[form.fields[-1].name] = _("The last day is before the first.")


def _channels(form: StudyForm) -> Options:
    return [
        ("web", _("Web link"), _("You hand out the links. With a public address and an SMS provider, they are sent.")),
        ("sms", "SMS"),
        ("whatsapp", "WhatsApp"),
        ("telegram", "Telegram"),
    ]


def sending(form: StudyForm, study: Study) -> None:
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


def one_country(form: StudyForm, study: Study) -> None:
    code = form.at
    keys = ("by_country", code)
    form.group(form.country(code), _("Leave blank what is the same as in the rest of the study."))
    zones = [(zone, zone) for zone in dict.fromkeys([study.countries[code], *zones_of(code)])]
    form.key(("countries", code), _("Time zone"), "select", options=zones, required=True)
    form.key((*keys, "contact"), _("Contact"))
    options = [("", _("The same as the study")), *(option[:2] for option in _channels(form))]
    form.key((*keys, "channel"), _("Channel"), "select", options=options)
    form.group(_("Consent text"))
    for language in study.languages:
        form.key((*keys, "consent", language), form.language(language), "area")
    for each in study.rounds:
        form.group(_("Round %s") % each.id, f"{each.opens} – {each.closes}", "across")
        _days(form, (*keys, "rounds", each.id))


def incentive(form: StudyForm, study: Study) -> None:
    form.group(hint=_("Airtime for each finished interview. For none, leave the amount blank."))
    for code in study.countries or study.incentives:
        keys, others = ("incentives", code), dict(form.changes)
        form.group(form.country(code), look="across")
        amount = form.key((*keys, "amount"), _("Amount"), "number")
        currency = next(iter(get_territory_currencies(code)), None)
        form.key((*keys, "currency"), _("Currency"), default=currency, required=amount is not None)
        form.key((*keys, "budget"), _("Budget for the whole study"), "number", required=amount is not None)
        form.group()
        form.key((*keys, "automatic"), _("Pay through Africa's Talking, if it is connected"), "flag", default=True)
        if amount is None:
            form.changes = others
            form.set(keys, None)


def prices(form: StudyForm, study: Study) -> None:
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
        form.group(form.country(code), look="across")
        for key, label in labels.items():
            form.key(("prices", code, key), label, "number")


def results(form: StudyForm, study: Study) -> None:
    hint = _("That can change what they eat and say in later rounds.")
    form.key(("feedback",), _("Tell people about their diet at the end"), "flag", hint=hint)
    columns = [(name, name) for name in dict.fromkeys([*study.export_columns, *_roster_columns(form)])]
    if columns:
        label = _("Columns of your list that exports may carry")
        hint = _("They go in the data with typed words, so tick no names. Analysts get only the design, site and sex.")
        form.key(("export_columns",), label, "checkbox", options=columns, hint=hint)


def _roster_columns(form: StudyForm) -> list[str]:
    with form.request.reading() as connection:
        return [column.key for column in roster_columns(connection)]


def one_question(form: StudyForm, study: Study) -> None:
    at = int(form.at)
    keys, taken = ("questions", at), [each.id for each in study.questions]
    id = next(f"q{number}" for number in count(at + 1) if f"q{number}" not in taken)
    hint = _("It heads the column in the exports: small letters, digits and _, such as pregnant.")
    form.key((*keys, "id"), _("Short name"), default=id, hint=hint, required=True)
    kinds = [
        ("yes_no", _("Yes or no")),
        ("choice", _("One choice")),
        ("several", _("Several choices")),
        ("number", _("A number")),
        ("text", _("Free text")),
    ]
    kind = form.key(
        (*keys, "kind"), _("Kind of answer"), "select", options=kinds, default=form.question_kind, required=True
    )
    for code in study.languages:
        form.key((*keys, "text", code), _("Question in %s") % form.language(code), required=True)
    choices = _choices(form, study, (*keys, "choices")) if kind in ("choice", "several") else {}
    form.set((*keys, "choices"), choices)
    form.group(look="across")
    if kind == "number":
        lowest = form.key((*keys, "lowest"), _("Smallest answer"), "number")
        form.require_order(lowest, form.key((*keys, "highest"), _("Largest answer"), "number"))
    else:
        for end in ("lowest", "highest"):
            form.set((*keys, end), None)
    _place(form, keys, _answers(form, study, kind, choices), kind)
    _conditions(form, study, at)


def _choices(form: StudyForm, study: Study, keys: Keys) -> dict[str, dict[str, str]]:
    present = list((form.present(*keys) or {}).items())
    choices: dict[str, dict[str, str]] = {}
    for row in form.rows("choice", max(4, len(present) + 1)):
        id, texts = next(iter(present[row:]), (None, dict[str, str]()))
        form.group(_("Choice %s") % (row + 1), look="across")
        typed = {
            code: form.ask(f"choice.{row}.{code}", keys, form.language(code), value=texts.get(code))
            for code in study.languages
        }
        id = form.ask(f"choice.{row}", keys, _("Code in the exports (optional)"), value=id)
        if first := next(filter(None, typed.values()), None):
            id = id or folded(first)[:_LONGEST_CODE].strip("_") or str(row + 1)
            if id in choices:
                form.errors[f"choice.{row}"] = _("Another choice has this code. Give each its own.")
            form.errors |= {f"choice.{row}.{code}": _("This is needed.") for code in typed if not typed[code]}
            choices[id] = texts | typed
    return choices


def _answers(form: StudyForm, study: Study, kind: str, choices: dict[str, dict[str, str]]) -> Options:
    if kind == "yes_no":
        return [("yes", _("Yes")), ("no", _("No"))]
    none = [(NONE_CHOSEN, _("None of these"))] if kind == "several" else []
    return [*((id, texts[study.languages[0]] or id) for id, texts in choices.items()), *none]


def _place(form: StudyForm, keys: Keys, answers: Options, kind: str) -> None:
    eligible = (*keys, "eligible_if")
    places = [
        ("end", _("At the end")),
        ("start", _("Straight after consent")),
        ("screen", _("Straight after consent, to screen people"), _("Next, you say which answers are eligible.")),
    ]
    present = "screen" if form.present(*eligible) else "start" if form.present(*keys, "before_recall") else "end"
    form.group()
    place = form.ask("place", (*keys, "before_recall"), _("When it is asked"), "radio", present, options=places)
    if place != present:
        form.set((*keys, "before_recall"), place != "end" or None)
    wanted = None
    if place == "screen":
        wanted = _wanted(form, "eligible", eligible, _("Eligible answers"), answers, kind)
        if wanted is None:
            form.errors[form.fields[-1].name] = _("Say which answers are eligible.")
    form.set(eligible, wanted)


def _conditions(form: StudyForm, study: Study, at: int) -> None:
    keys = ("questions", at, "only_if")
    present = form.present(*keys) or {}
    hint = _("Leave all of this blank to ask everyone. Otherwise, each part that you fill in must hold.")
    form.group(_("Ask only some people"), hint, "folded")
    if study.rounds:
        options = [(each.id, each.id) for each in study.rounds]
        form.key(("questions", at, "rounds"), _("Only in these rounds"), "checkbox", options=options)
    conditions = dict(present)
    for each in study.questions[:at]:
        answers, label = _answers(form, study, each.kind, each.choices), each.text[study.languages[0]]
        conditions[each.id] = _wanted(form, f"if.{each.id}", (*keys, each.id), label, answers, each.kind)
    used = [key for key in present if key.startswith(ROSTER)]
    conditions |= dict.fromkeys(used)
    # These three are fields of every respondent, so they are not among the roster's own columns.
    names = ("age", "site", "country", *_roster_columns(form))
    columns = dict.fromkeys([*used, *(ROSTER + name for name in names)])
    options = [("", "–"), *((key, key.removeprefix(ROSTER)) for key in columns)]
    for row, key in enumerate([*used, ""]):
        column = form.ask(f"column.{row}", keys, _("Column of your list of people"), "select", key, options=options)
        wanted = _wanted(form, f"column.{row}", (*keys, key), _("Its value"), (), "")
        if bool(column) != bool(wanted):
            form.errors[f"column.{row}"] = _("Give both a column and its value, or neither.")
        elif column:
            conditions[column] = wanted
    form.set(keys, {key: wanted for key, wanted in conditions.items() if wanted})


def _wanted(form: StudyForm, name: str, keys: Keys, label: str, answers: Options, kind: str) -> Any:
    """Some values, or a range, or None. With no `kind`, it may be either."""
    present = form.present(*keys)
    values, ends = (None, present) if isinstance(present, dict) else (present, {})
    if answers and not ends:
        ticked = [each[0] for each in answers if comparable(each[0]) in map(comparable, values or ())]
        chosen = form.ask(f"{name}.among", keys, label, "checkbox", ticked or None, options=answers)
        return values if chosen == ticked else chosen
    if kind != "number" or values:
        values = form.ask(f"{name}.values", keys, label, "list", values, hint=_("Put commas between several."))
    if kind != "text":
        labels = {"lowest": _("%s: at least") % label, "highest": _("%s: at most") % label}
        ends = {end: form.ask(f"{name}.{end}", keys, text, "number", ends.get(end)) for end, text in labels.items()}
        form.require_order(ends["lowest"], ends["highest"])
    ends = {end: number for end, number in ends.items() if number is not None}
    if values and ends:
        form.errors[f"{name}.values"] = _("Give values or a range, not both.")
    return values or ends or None
