"""Reads the keywords and respondent ids in an enumerator's message."""

from collections.abc import Sequence
from typing import Final, Literal

from bot.enumerators.screens import name_of
from dialogues.engine.context import Context
from dialogues.engine.state import State
from dialogues.own_questions.asking import is_at_own_question
from dialogues.reading.phrases import Phrases, any_of, blanked, words_of
from study.enumerators.due import Due

Word = Literal[
    "list", "park", "refused", "not_reached", "wrong_number", "appointment", "note", "begin", "more", "confirm"
]
# These keywords mean nothing else in any interview. The others, and the `plain_` forms, may be answers there.
EVERYWHERE: Final[tuple[Word, ...]] = ("list", "park", "refused", "not_reached", "wrong_number")
# A time or a note follows these, in an interview too.
WITH_TEXT: Final[tuple[Word, ...]] = ("appointment", "note")
_IN_MENUS: Final[tuple[Word, ...]] = ("begin", "more", "confirm")
_PLAIN: Final[tuple[Word, ...]] = ("list", "refused", "not_reached")
_LONGEST = 200
_SHORTEST_PLAIN_ID = 4


class Keywords:
    """The keywords of the enumerator's language, and of English."""

    def __init__(self, context: Context, language: str) -> None:
        self._context = context
        self._language = language

    def in_interview(self, text: str, state: State) -> tuple[Word | None, str]:
        """The keyword, if any, and after PARK perhaps the next respondent's id."""
        word, rest = self._split(text, "park")
        if word and len(rest.split()) == 1 and any(map(str.isdecimal, rest)):
            return word, rest
        is_own = is_at_own_question(state)
        is_free = {
            "list": state.instrument != "mesa" and not is_own,
            "refused": state.consent == "given" and not is_own,
        }
        found = (word for word in EVERYWHERE if self._phrases(word, is_free.get(word, False)).is_all_of(text))
        return next(found, None), ""

    def with_text(self, text: str) -> tuple[str, Word, str] | None:
        """What stands before the first such keyword, the keyword, and what follows it as typed."""
        found = ((span, word) for word in WITH_TEXT for span in self._phrases(word, False).find(text[:_LONGEST]))
        if (first := min(found, default=None)) is None:
            return None
        (start, end), word = first
        return text[:start].strip(), word, text[end:].lstrip(" ,.:\n")

    def in_menus(self, text: str) -> tuple[Word | None, str]:
        """The keyword, if any, and the rest of the text."""
        splits = [self._split(text, word) for word in (*EVERYWHERE, *_IN_MENUS)]
        return min((split for split in splits if split[0]), key=lambda split: len(split[1]), default=(None, text))

    def language_named(self, text: str) -> str | None:
        wordings = self._context.wordings.items()
        return next((code for code, each in wordings if words_of(each.texts["language.name"]) == words_of(text)), None)

    def _split(self, text: str, word: Word) -> tuple[Word | None, str]:
        phrases = self._phrases(word, True)
        if len(text) > _LONGEST or not (phrases.starts(text) or phrases.ends(text)):
            return None, text
        return word, blanked(text, phrases.find(text)[:1]).strip(" ,.:!")

    def _phrases(self, word: Word, with_plain: bool) -> Phrases:
        meanings = (word, f"plain_{word}") if with_plain and word in _PLAIN else (word,)
        wordings = map(self._context.wording, (self._language, "en"))
        return any_of(*(wording.words(f"desk.{meaning}") for wording in wordings for meaning in meanings))


def looks_like_an_id(text: str) -> bool:
    """Whether the text is one word of letters and digits, such as KE-0051. Short ones, such as 3B, are answers."""
    bare = _bare(text[:_LONGEST])
    has_both = any(map(str.isalpha, bare)) and any(map(str.isdecimal, bare))
    return has_both and len(text.split()) == 1 and len(bare) >= _SHORTEST_PLAIN_ID


def meant_by(text: str, people: Sequence[Due]) -> Due | None:
    """The one person whose id or name is the text. An exact id wins; otherwise case and punctuation are ignored."""
    if exact := next((due for due in people if due.person.id == text), None):
        return exact
    typed = _bare(text[:_LONGEST])
    by_id = [due for due in people if _bare(due.person.id) == typed]
    named = ((due, name_of(due.person)) for due in people)
    found = by_id or [due for due, name in named if typed in (_bare(name), _bare(f"{due.person.id} {name}"))]
    return found[0] if typed and len(found) == 1 else None


def _bare(text: str) -> str:
    return "".join(words_of(text))
