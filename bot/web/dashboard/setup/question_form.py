"""The form for one of the study's own questions."""

from itertools import count
from typing import Any

from bot.web.dashboard.setup.study_form import Options, StudyForm
from bot.web.dashboard.setup.study_parts import Surroundings
from dialogues.own_questions.definition import NONE_CHOSEN, ROSTER, comparable
from study.names import folded
from study.protocol import Study
from study.protocol_checks import Path as Keys

_LONGEST_CODE = 16


def one_question(form: StudyForm, around: Surroundings, study: Study) -> None:
    _, at = form.gettext, int(around.at)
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
    kind = form.key((*keys, "kind"), _("Kind of answer"), "select", options=kinds, default=around.kind, required=True)
    for code in study.languages:
        form.key((*keys, "text", code), _("Question in %s") % around.language(code), required=True)
    choices = _choices(form, around, study, (*keys, "choices")) if kind in ("choice", "several") else {}
    form.set((*keys, "choices"), choices)
    form.group(look="across")
    if kind == "number":
        lowest = form.key((*keys, "lowest"), _("Smallest answer"), "number")
        form.require_order(lowest, form.key((*keys, "highest"), _("Largest answer"), "number"))
    else:
        for end in ("lowest", "highest"):
            form.set((*keys, end), None)
    _place(form, keys, _answers(form, study, kind, choices), kind)
    _conditions(form, around, study, at)


def _choices(form: StudyForm, around: Surroundings, study: Study, keys: Keys) -> dict[str, dict[str, str]]:
    _, present = form.gettext, list((form.present(*keys) or {}).items())
    choices: dict[str, dict[str, str]] = {}
    for row in form.rows("choice", max(4, len(present) + 1)):
        id, texts = next(iter(present[row:]), (None, dict[str, str]()))
        form.group(_("Choice %s") % (row + 1), look="across")
        typed = {
            code: form.ask(f"choice.{row}.{code}", keys, around.language(code), value=texts.get(code))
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
    _ = form.gettext
    if kind == "yes_no":
        return [("yes", _("Yes")), ("no", _("No"))]
    none = [(NONE_CHOSEN, _("None of these"))] if kind == "several" else []
    return [*((id, texts[study.languages[0]] or id) for id, texts in choices.items()), *none]


def _place(form: StudyForm, keys: Keys, answers: Options, kind: str) -> None:
    _, eligible = form.gettext, (*keys, "eligible_if")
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


def _conditions(form: StudyForm, around: Surroundings, study: Study, at: int) -> None:
    _, keys = form.gettext, ("questions", at, "only_if")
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
    columns = dict.fromkeys([*used, *(ROSTER + name for name in around.roster_columns)])
    options = [("", "–"), *((key, key.removeprefix(ROSTER)) for key in columns)]
    for row, key in enumerate([*used, ""] if columns else []):
        column = form.ask(f"column.{row}", keys, _("Column of your list of people"), "select", key, options=options)
        wanted = _wanted(form, f"column.{row}", (*keys, key), _("Its value"), (), "")
        if bool(column) != bool(wanted):
            form.errors[f"column.{row}"] = _("Give both a column and its value, or neither.")
        elif column:
            conditions[column] = wanted
    form.set(keys, {key: wanted for key, wanted in conditions.items() if wanted})


def _wanted(form: StudyForm, name: str, keys: Keys, label: str, answers: Options, kind: str) -> Any:
    """Some values, or a range, or None. With no `kind`, it may be either."""
    _, present = form.gettext, form.present(*keys)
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
