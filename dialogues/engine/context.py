"""Everything that an interview depends on and cannot change."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import lru_cache
from typing import Literal, NamedTuple, Self

from catalog.catalogue import Catalogue
from catalog.matching.matcher import Matcher
from dialogues.engine.messages import Channel
from dialogues.opening.consent import Ages
from dialogues.own_questions.definition import OwnQuestion
from dialogues.reading.cues import Cues
from dialogues.reading.phrases import Phrases, any_of
from dialogues.wording.texts import Wording
from dialogues.wording.voice import Voice
from scoring.calcium.table import CalciumTable
from scoring.calcium.usda import USDA_TABLE

AmountMethod = Literal["cubes", "brief", "paper"]
MealQuestions = Literal[3, 6]

PICTURE_CHANNELS: tuple[Channel, ...] = ("telegram", "whatsapp", "api_pictures", "web")
_ASKED_LIKE: Mapping[Channel, Channel] = {"api_sms": "sms", "api_pictures": "whatsapp"}


class LocalTexts(NamedTuple):
    consent: Mapping[str, str]
    contact: str


@dataclass(frozen=True)
class Options:
    """A programme's choices. docs/reference.md explains the settings and study keys behind them."""

    instrument: str = "gdqs"
    languages: tuple[str, ...] = ("en", "fr")
    amounts: Mapping[Channel, AmountMethod] = field(default_factory=dict)
    enumerator_amounts: AmountMethod = "brief"
    meal_questions: MealQuestions = 3
    offer_ingredients: bool = True
    feedback: bool = False
    # A practice chat stores nothing, and has nothing to erase.
    offer_erasure: bool = True
    cubes_page: str | None = None
    expires_after: timedelta = timedelta(hours=24)
    # The programme's own consent text by language, which replaces our account of the survey's purpose.
    consent: Mapping[str, str] = field(default_factory=dict)
    contact: str = ""
    by_country: Mapping[str, LocalTexts] = field(default_factory=dict)
    ages: Ages = field(default_factory=Ages)
    questions: tuple[OwnQuestion, ...] = ()

    def in_country(self, country: str | None) -> Self:
        consent, contact = self.by_country.get(country or "", (self.consent, self.contact))
        return replace(self, consent=consent, contact=contact, by_country={})

    def amount_method(self, channel: Channel) -> AmountMethod:
        return self.amounts.get(_ASKED_LIKE.get(channel, channel), "cubes" if channel in PICTURE_CHANNELS else "brief")


@dataclass(frozen=True)
class Context:
    catalogue: Catalogue
    matcher: Matcher
    wordings: Mapping[str, Wording]
    options: Options = Options()
    calcium_table: CalciumTable = USDA_TABLE

    def voice(self, language: str, channel: Channel, variants: tuple[str, ...] = ()) -> Voice:
        sections = ("web", *variants) if channel == "web" else variants
        return _voice(self.wording(language), channel in ("sms", "api_sms"), sections)

    def cues(self, language: str, country: str | None) -> Cues:
        wording = self.wording(language)
        is_regional = wording.words("regional.countries").is_all_of(country or "")
        return _cues(wording, self.wordings["en"], country if is_regional else None)

    def in_any_language(self, *meanings: str) -> Phrases:
        """The phrases for these meanings in all languages, offered or not."""
        return _in_any_language(tuple(self.wordings.values()), meanings)

    def wording(self, language: str) -> Wording:
        """The language's wording, or that of the first language offered if it has been withdrawn."""
        return self.wordings.get(language) or self.wordings[self.options.languages[0]]


# These are slow to make and depend on the wording alone, so contexts with other options or foods share them.
_voice, _cues = lru_cache(maxsize=512)(Voice), lru_cache(maxsize=64)(Cues.of)


@lru_cache(maxsize=64)
def _in_any_language(wordings: tuple[Wording, ...], meanings: tuple[str, ...]) -> Phrases:
    return any_of(*(each.words(*meanings) for each in wordings))
