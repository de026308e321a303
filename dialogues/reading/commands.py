"""Words that work at every question. Each must be the whole message, courtesies aside, except a request to stop."""

import re
from typing import Final, Literal, get_args

from catalog.matching.matcher import MOST_CHARACTERS
from catalog.scripts import with_plain_signs
from dialogues.engine.context import Context
from dialogues.engine.state import State
from dialogues.reading.phrases import Phrases, words_of

Command = Literal["stop", "start", "back", "help", "language", "restart", "pause", "resume", "greeting"]
_COMMANDS: Final[tuple[Command, ...]] = get_args(Command)
# Carriers unsubscribe anyone who sends one of these alone, so we honour them everywhere and offer only STOP.
CARRIER_STOP_WORDS = Phrases.of(["stop", "stopall", "unsubscribe", "cancel", "end", "quit", "revoke", "optout"])
_SMS_OPT_IN = Phrases.of(["yes"])
_STOP_AND_MORE = Phrases.of(["stop", "unsubscribe"])
_ANSWERS = ("yes", "no", "nothing", "done", "unsure", "skip", *_COMMANDS)
_LONGEST_COMMAND = 100
_SENTENCE_END = re.compile(r"[.,;!?\n]")
# A tapped reaction quotes our message, whose words on opting out must not be taken for the respondent's.
_QUOTES_US = re.compile(r"[“«\"].{40,}", re.DOTALL)


def command_in(context: Context, state: State, text: str) -> Command | None:
    text = with_plain_signs(text.strip())
    if text.isdecimal():
        return None
    if _asks_to_stop(context, state, text[:MOST_CHARACTERS]):
        return "stop"
    if len(text) > _LONGEST_COMMAND:
        return None
    if text and not text.strip("?¿？ "):
        return "help"
    if text.startswith("/start ") or (
        state.status == "stopped" and state.channel == "sms" and _SMS_OPT_IN.is_all_of(text)
    ):
        return "start"
    # Someone lost in the wrong language must be able to get out in her own.
    offered = [context.wording(code) for code in dict.fromkeys((state.language, "en", *context.options.languages))]
    forms = dict.fromkeys((text, *(wording.words("polite").without(text) for wording in offered)))
    if any(_means_stop(context, state, form) for form in forms):
        return "stop"
    if any(map(_STOP_AND_MORE.starts, forms)) and not _names_food(context, state, text):
        return "stop"
    known = (form for form in forms if any(wording.words(*_COMMANDS).is_all_of(form) for wording in offered))
    found = (c for form in known for c in _COMMANDS for wording in offered if wording.words(c).is_all_of(form))
    return next(found, None)


def _means_stop(context: Context, state: State, text: str) -> bool:
    """Whether the text is a stop word of any language, unless it is also a food or an answer, as "acha" is in Hindi."""
    own = context.wording(state.language)
    if CARRIER_STOP_WORDS.is_all_of(text) or own.words("stop").is_all_of(text):
        return True
    if not context.in_any_language("stop").is_all_of(text):
        return False
    is_food = len(words_of(text)) == 1 and _names_food(context, state, text)
    return not is_food and not own.words(*_ANSWERS).is_all_of(text)


def _asks_to_stop(context: Context, state: State, text: str) -> bool:
    """Whether the message asks anywhere to stop, unless a food follows: "stop sending me rice" is no opt-out."""
    wishes = context.in_any_language("wish.stop")
    rests = (_SENTENCE_END.split(text[end:])[0][:_LONGEST_COMMAND] for _, end in wishes.find(text))
    return not _QUOTES_US.search(text) and any(not _names_food(context, state, rest) for rest in rests)


def _names_food(context: Context, state: State, text: str) -> bool:
    return any(mention.status == "sure" for mention in context.matcher.read(text, state.language, state.country))
