"""What a respondent may read on one channel, in the order in which an ethics board would look for it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Final

from bot.config.context import known_language
from bot.operations.wording import script_keys
from dialogues.engine.context import Context, LocalTexts, Options
from dialogues.engine.incentive import money
from dialogues.engine.messages import Channel
from dialogues.instruments import INSTRUMENTS
from dialogues.opening.consent import Ages
from dialogues.own_questions.conditions import in_order_asked
from dialogues.own_questions.definition import OwnQuestion
from dialogues.wording.texts import PLACEHOLDER
from dialogues.wording.voice import Voice
from study.protocol import Study

BLANK: Final = "[…]"
# The sections of the wording in each chapter. Any that is not named belongs to the questionnaire.
_CHAPTERS: Final = {
    "invitation": "invitation link",
    "consent": "language consent study opening",
    "own": "own",
    "questionnaire": "",
    "details": "which_food kind dish frying extras probe",
    "amounts": "amount cube compare range measure",
    "review": "review correction doubt",
    "together": "together",
    "ending": "ending feedback",
    "airtime": "airtime",
    "rights": "command privacy staff",
    "replies": "answer identity problem reception",
    "labels": "page common day",
}
_CHAPTER_OF: Final = {section: chapter for chapter, sections in _CHAPTERS.items() for section in sections.split()}
# Words that respondents type, the enumerator's texts, and variants that `voice` shows under the main text's name.
_LEFT_OUT: Final = ("words.", "enumerator.", "desk.", "read_aloud.", "placing.", "web.", "enrolled.", "language.name")


@dataclass(frozen=True)
class Script:
    """`consents` is by country, or by "" for the whole study. A chapter's entry is a text, or one with its choices."""

    name: str
    instrument: str
    language: str
    channel: Channel
    version: str
    ages: Ages | None
    consents: dict[str, list[str]]
    questions: list[OwnQuestion]
    chapters: dict[str, list[list[str]]]


def board_script(
    context: Context, study: Study | None, language: str, channel: Channel, country: str | None, instrument: str | None
) -> Script:
    """With no country, it has the consent text of each that differs."""
    options = replace(context.options, instrument=instrument or context.options.instrument)
    options = options.in_country(country) if country else options
    language = known_language(context, language, options.instrument)
    voice = context.voice(language, channel, (options.instrument, "enrolled" if study else ""))
    incentives = {code: each for code, each in (study.incentives if study else {}).items() if country in (None, code)}
    offered = {code: money(each.cents, each.currency) for code, each in incentives.items()}
    known = {
        "study": study.name if study else "",
        "contact": options.contact,
        "amount": " / ".join(offered.values()),
    }
    unused = _unused(options, channel, has_airtime=bool(incentives))
    keys = {name: key for name, key in script_keys(options).items() if not name.startswith(unused)}
    chapters: dict[str, list[list[str]]] = {chapter: [] for chapter in _CHAPTERS}
    for topic, names in groupby(keys, key=lambda name: tuple(name.split(".")[:2])):
        texts = (voice.template(keys[name] if topic[0] == "together" else name) for name in names)
        entry = [text for each in texts if any(map(str.isalpha, text := _filled(each, known)))]
        if entry and entry not in (chapter := chapters[_CHAPTER_OF.get(topic[0], "questionnaire")]):
            chapter.append(entry)
    places = {"": LocalTexts(options.consent, options.contact), **options.by_country}
    amounts = {place: offered.get(place, "") if place else known["amount"] for place in places}
    return Script(
        known["study"],
        options.instrument,
        language,
        channel,
        voice.wording.version,
        None if INSTRUMENTS[options.instrument].takes_minors else options.ages,
        {place: [*_consent(voice, local, amounts[place])] for place, local in places.items()},
        list(in_order_asked(options.questions)),
        {name: entries for name, entries in chapters.items() if entries},
    )


def _unused(options: Options, channel: Channel, *, has_airtime: bool) -> tuple[str, ...]:
    """How the names of the texts begin that this study never shows here, or that stand with its consent text."""
    is_used = {
        "invitation.invitation": channel != "web",
        "invitation.reminder": channel != "web",
        "invitation.nudge": channel != "web",
        "link.": channel == "web",
        "page.": channel == "web",
        "airtime.": has_airtime,
        "feedback.": options.feedback,
        "own.": bool(options.questions),
        "period.": options.meal_questions == 3,
    }
    return (*_LEFT_OUT, "consent.purpose", "study.contact", *(name for name, used in is_used.items() if not used))


def _consent(voice: Voice, local: LocalTexts, amount: str) -> Iterator[str]:
    yield voice.in_her_language(local.consent) or voice.say("consent.purpose")
    if local.contact:
        yield voice.say("study.contact", contact=local.contact)
    if amount:
        yield voice.say("airtime.offer", amount=amount)


def _filled(template: str, known: Mapping[str, str]) -> str:
    return PLACEHOLDER.sub(lambda blank: known.get(blank[1]) or BLANK, template)
