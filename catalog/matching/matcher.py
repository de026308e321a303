"""Finding the foods in a message, stage by stage."""

from collections.abc import Sequence
from typing import Final

from catalog.catalogue import Catalogue
from catalog.loading import no_garbage_collection
from catalog.matching.attributes.details import Details
from catalog.matching.attributes.dishes import gather_parts
from catalog.matching.attributes.mentions import Attributes
from catalog.matching.doubts.weighing import weigh_doubts
from catalog.matching.explanation import Explanation, Observer
from catalog.matching.grouping.compounds import Compounds
from catalog.matching.grouping.grouper import group_items
from catalog.matching.grouping.runs import split_runs
from catalog.matching.items import Item
from catalog.matching.lookup.respelling import Respelling
from catalog.matching.lookup.segmenter import Segmenter
from catalog.matching.lookup.table_names import commas_in_names
from catalog.matching.rules import Rules, builtin_rules
from catalog.matching.terms import Term, are_bare
from catalog.matching.tokens import tokenize
from catalog.matching.vocabulary.index import Vocabulary, languages_of
from catalog.mention import Matches, Mention, TooMuchTextError

MOST_CHARACTERS: Final = 2000
MOST_FOODS: Final = 50


class Matcher:
    """Finds foods in messages. Build one for a catalogue and share it.

    A language's built-in files are read once, for its first message or by `prepare`. A message reads the same
    whichever other languages have been read.
    """

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        with no_garbage_collection():
            self._base = Vocabulary(catalogue)
            builtin_rules()  # Read now, so that no message waits for the file.
        self._by_languages: dict[tuple[str, ...], tuple[Vocabulary, Details]] = {}

    def prepare(self, language: str, country: str | None = None) -> tuple[Vocabulary, Details]:
        languages = languages_of(language, country)
        if languages not in self._by_languages:
            with no_garbage_collection():
                vocabulary = Vocabulary(self._catalogue, languages, self._base) if languages else self._base
                self._by_languages[languages] = vocabulary, Details(self._catalogue, vocabulary)
        return self._by_languages[languages]

    def digit_letters(self, language: str, country: str | None = None) -> frozenset[str]:
        """The digits that stand for letters when that language is romanised."""
        return self.prepare(language, country)[0].lexicon(language).digit_letters

    def read(self, text: str, language: str, country: str | None = None) -> tuple[Mention, ...]:
        """The foods of a message, in its order. Raises TooMuchTextError past either limit."""
        return self.match(text, language, country).mentions

    def match(self, text: str, language: str, country: str | None = None) -> Matches:
        return self._run_stages(text, language, country, Rules(), lambda stage, results: None)

    def explain(self, text: str, language: str, country: str | None = None) -> Explanation:
        """What each stage makes of a message."""
        rules = Rules()
        explanation = Explanation(text, rules)
        explanation.matches = self._run_stages(text, language, country, rules, explanation.note)
        return explanation

    def _run_stages(self, text: str, language: str, country: str | None, rules: Rules, note: Observer) -> Matches:
        if len(text) > MOST_CHARACTERS:
            raise TooMuchTextError(f"the message has over {MOST_CHARACTERS} characters")
        language, country = language.lower().replace("_", "-").partition("-")[0], country and country.upper()
        vocabulary, details = self.prepare(language, country)
        speaker, lexicon = vocabulary.speaker(language, country), vocabulary.lexicon(language)

        tokens = Respelling(vocabulary, speaker).respelt(tokenize(text, lexicon.short_forms))
        note("tokenize", tokens)

        segmenter = Segmenter(vocabulary, speaker, tokens)
        terms = segmenter.terms()
        if commas := commas_in_names(terms, segmenter, lexicon):
            terms = Segmenter(vocabulary, speaker, [token for token in tokens if token not in commas]).terms()
        note("look up", terms)

        runs = split_runs(terms)
        compounds = Compounds(self._catalogue, rules, details, lexicon, segmenter.foods_named)
        items = group_items(runs, compounds)
        note("group", items)
        if len(items) > MOST_FOODS:
            raise TooMuchTextError(f"the message has over {MOST_FOODS} foods")

        items = weigh_doubts(items, compounds, bare=are_bare(runs))
        note("weigh doubts", items)

        attributes = Attributes(self._catalogue, details, text, speaker.language)
        mentions = attributes.mentions(gather_parts(items, lexicon))
        note("attributes", mentions)
        return Matches(mentions, _unlisted(terms, items))


def _unlisted(terms: Sequence[Term], items: Sequence[Item]) -> tuple[tuple[int, int], ...]:
    covered = [item.span for item in items]
    return tuple(
        (term.start, term.end)
        for term in terms
        if (term.kind in ("everyday", "word", "unknown") or "unlisted" in term.roles)
        and not any(a <= term.start < b for a, b in covered)
    )
