"""Everything that an interview depends on and cannot change."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import timedelta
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
    # What the methods below have made so far. A copy by `replace` starts empty.
    _voices: dict[object, Voice] = field(default_factory=dict, init=False, compare=False)
    _cues: dict[object, Cues] = field(default_factory=dict, init=False, compare=False)
    _in_any_language: dict[object, Phrases] = field(default_factory=dict, init=False, compare=False)

    def voice(self, language: str, channel: Channel, variants: tuple[str, ...] = ()) -> Voice:
        if (key := (language, channel, variants)) not in self._voices:
            sections = ("web", *variants) if channel == "web" else variants
            self._voices[key] = Voice(self.wording(language), channel in ("sms", "api_sms"), sections)
        return self._voices[key]

    def cues(self, language: str, country: str | None) -> Cues:
        wording = self.wording(language)
        key = wording.language, country if wording.words("regional.countries").is_all_of(country or "") else None
        if key not in self._cues:
            self._cues[key] = Cues.of(wording, self.wordings["en"], country)
        return self._cues[key]

    def in_any_language(self, *meanings: str) -> Phrases:
        """The phrases for these meanings in all languages, offered or not."""
        if meanings not in self._in_any_language:
            self._in_any_language[meanings] = any_of(*(each.words(*meanings) for each in self.wordings.values()))
        return self._in_any_language[meanings]

    def wording(self, language: str) -> Wording:
        """The language's wording, or that of the first language offered if it has been withdrawn."""
        return self.wordings.get(language) or self.wordings[self.options.languages[0]]
