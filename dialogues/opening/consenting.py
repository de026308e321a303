"""Consent: an adult's own, or a guardian's and then the child's."""

import re
from collections.abc import Mapping
from datetime import timedelta
from itertools import product
from typing import Literal

from dialogues.engine.messages import Channel
from dialogues.engine.question import Question, Turn, lines
from dialogues.instruments import instrument_of
from dialogues.opening.consent import ADULT_FROM, Agreement, Consent, version_of
from dialogues.reading.numbers import number_in
from dialogues.reading.phrases import words_of
from dialogues.wording.voice import Voice

_YOUNGEST_WRITER = 10
_AGE = re.compile(r"\b\d\d\b\+?")
_AGES = range(3, 121)
_AND_A_HALF = re.compile(r"(?<=\s)1/2|½")
_AGE_HOLDS_FOR = timedelta(days=365)
# One channel for each way in which the texts can be worded.
_WORDED_APART: tuple[Channel, ...] = ("sms", "telegram", "web")

Form = Literal["consent", "guardian", "assent"]
# Each form's choices, with the keys of their texts.
_CHOICES: dict[Form, dict[str, str]] = {
    "consent": {"yes": "consent.yes", "no": "consent.no", "under_age": "consent.under_age"},
    "guardian": {"yes": "opening.guardian_yes", "no": "consent.no"},
    "assent": {"yes": "common.yes", "no": "common.no"},
}


def ask_consent(turn: Turn) -> Question | None:
    state = turn.state
    if state.consent:
        return None
    if state.age is None and _needs_age(turn):
        return _ask_age(turn)
    return _ask(turn, "assent" if state.guardian else "guardian" if _is_minor(turn) else "consent")


def settle_from_what_is_known(turn: Turn) -> None:
    """Settles age and consent without asking, where the roster or an earlier visit allows it."""
    state, earlier, needs_age = turn.state, turn.state.earlier_consent, _needs_age(turn)
    if needs_age and state.age is None and earlier and turn.now - earlier.at < _AGE_HOLDS_FOR:
        state.age = earlier.age
    if state.age is not None and not instrument_of(state).takes_age(state.age, turn.context.options.ages):
        state.consent, state.consent_at = "under_age", turn.now
    elif earlier and (state.age is not None or not needs_age) and _still_holds(turn, earlier):
        state.consent, state.consent_at, state.consent_wording = "given", earlier.at, earlier.version
        state.guardian, state.assent = earlier.guardian, earlier.assent


def contact_line(turn: Turn, voice: Voice) -> list[str]:
    """Empty where the study gives no contact details."""
    contact = turn.context.options.in_country(turn.state.country).contact
    return [voice.say("study.contact", contact=contact)] if contact else []


def _needs_age(turn: Turn) -> bool:
    return instrument_of(turn.state).takes_minors or not turn.context.options.ages.is_any_adult


def _own_consent(turn: Turn) -> Mapping[str, str]:
    return turn.context.options.in_country(turn.state.country).consent


def _is_minor(turn: Turn) -> bool:
    return turn.state.age is not None and turn.state.age < ADULT_FROM


def _still_holds(turn: Turn, earlier: Consent) -> bool:
    """Whether she agreed earlier to today's text, in any language, on any channel or to an enumerator."""
    state, context = turn.state, turn.context
    languages = {state.language, *context.options.languages}
    voices = [
        context.voice(language, channel, (state.instrument, "enrolled" if state.enrolment else "", *variants))
        for language, channel, *variants in product(languages, _WORDED_APART, ("", "together"), ("self", "enumerator"))
    ]
    agreed: dict[Form, str | None] = {"consent": earlier.version}
    if _is_minor(turn):
        agreed = {"guardian": earlier.version, "assent": earlier.assent.version if earlier.assent else None}
    return all(
        any(version_of(_shown(turn, voice, form)) == version for voice in voices) for form, version in agreed.items()
    )


def _text(turn: Turn, voice: Voice, form: Form) -> str:
    if form == "assent":
        return voice.say("opening.ask_assent")
    own = _own_consent(turn)
    return lines(
        voice.say("opening.for_guardian") if form == "guardian" else None,
        voice.in_her_language(own) if own else voice.say("consent.purpose"),
        *contact_line(turn, voice),
        voice.say("airtime.offer", amount=turn.state.promise) if turn.state.promise else None,
        voice.say("consent.opt_out"),
        voice.say("opening.ask_guardian" if form == "guardian" else "consent.ask"),
    )


def _shown(turn: Turn, voice: Voice, form: Form) -> str:
    """All that she is shown for a form. Its hash is the consent's version."""
    return lines(_text(turn, voice, form), " / ".join(map(voice.say, _CHOICES[form].values())))


def _ask(turn: Turn, form: Form) -> Question:
    shown = _shown(turn, turn.voice, form)
    own_words = {"consent": _take_stated_age, "assent": _take_relayed_answer}.get(form)

    def write(text: str) -> bool:
        is_taken = bool(own_words and own_words(turn, shown, text))
        if own_words and not is_taken and turn.read(text).has("other"):
            # "My husband says yes" is not the respondent's own yes. With a note, it is read no further.
            turn.note("problem.unclear")
        return is_taken

    return Question(
        form,
        about=dict(_own_consent(turn)) or None,
        text=_text(turn, turn.voice, form),
        choices=[
            turn.choice(value, key, *([] if value == "under_age" else [value])) for value, key in _CHOICES[form].items()
        ],
        pick=lambda values: _answer(turn, form, shown, values[0]),
        write=write,
    )


def _answer(turn: Turn, form: Form, shown: str, answer: str) -> None:
    state, version = turn.state, version_of(shown)
    if answer == "under_age" and _needs_age(turn):
        state.age = None
        return
    state.consent_texts = state.consent_texts | {version: shown}
    if form != "consent":
        setattr(state, form, Agreement(agreed=answer == "yes", at=turn.now, version=version))
    if form != "assent":
        state.consent_wording = version
    if form != "guardian" or answer != "yes":
        state.consent = "given" if answer == "yes" else "refused" if answer == "no" else "under_age"
        state.consent_at = turn.now
    if state.consent == "given" and "together" in state.variants:
        turn.note("opening.answer_together")


def _take_stated_age(turn: Turn, shown: str, text: str) -> bool:
    """Takes her age, or a yes with an adult's age. Anything else is asked again."""
    ages = [int(word) for word in words_of(text) if word.isdecimal() and len(word) == 2]
    rest = turn.words("my_age").without(_AGE.sub(" ", text))
    if len(ages) == 1 and _YOUNGEST_WRITER <= ages[0] < ADULT_FROM and turn.words("my_age").find(text):
        _answer(turn, "consent", shown, "under_age")
    elif ages and min(ages) >= ADULT_FROM and turn.read(rest).answer == "yes":
        _answer(turn, "consent", shown, "yes")
    else:
        return False
    return True


def _take_relayed_answer(turn: Turn, shown: str, text: str) -> bool:
    """Takes a child's answer as a parent passes it on: "she says yes"."""
    said = turn.words("opening.says").without(text)
    answer = next((answer for answer in ("yes", "no") if turn.words(answer).is_all_of(said)), None)
    if not answer or "together" not in turn.state.variants:
        return False
    _answer(turn, "assent", shown, answer)
    return True


def _ask_age(turn: Turn) -> Question:
    is_for_children = instrument_of(turn.state).takes_minors
    youngest = _AGES.start if is_for_children else turn.context.options.ages.youngest

    def write(text: str) -> bool:
        age = number_in(turn, _AND_A_HALF.sub(" ", text), "my_age", "opening.whose_age")
        if age is None or int(age) not in _AGES:
            is_too_young = age is not None and 0 <= age < _AGES.start
            turn.note("opening.too_young" if is_too_young else "opening.age_hint", youngest=youngest)
            return False
        turn.state.age = int(age)
        settle_from_what_is_known(turn)
        return True

    text = turn.say("opening.ask_age" if is_for_children else "study.ask_age")
    return Question("age", about=None, text=text, write=write)
