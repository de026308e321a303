"""A record of what each stage made of a message, for whoever edits the catalogue or the rules."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from catalog.matching.items import Item
from catalog.matching.rules import Rules
from catalog.matching.terms import Term
from catalog.matching.tokens import Token
from catalog.mention import Matches, Mention

Result = Token | Term | Item | Mention
Observer = Callable[[str, Sequence[Result]], None]


@dataclass(frozen=True, slots=True)
class Stage:
    """What one stage produced. `rules` are the ids of the rules that first fired in it."""

    name: str
    results: tuple[str, ...]
    rules: tuple[str, ...]


@dataclass
class Explanation:
    text: str
    _rules: Rules
    stages: list[Stage] = field(default_factory=list)
    matches: Matches = field(default_factory=lambda: Matches((), ()))

    @property
    def fired(self) -> tuple[str, ...]:
        return tuple(rule for stage in self.stages for rule in stage.rules)

    def note(self, stage: str, results: Sequence[Result]) -> None:
        """Describes the results at once, since later stages change them."""
        new = tuple(rule for rule in dict.fromkeys(self._rules.fired) if rule not in self.fired)
        self.stages.append(Stage(stage, tuple(map(self._describe, results)), new))

    def _describe(self, result: Result) -> str:
        match result:
            case Token():
                return result.text
            case Term():
                words = self.text[result.start : result.end]
                return " ".join((f"{words}: {result.kind}", *(food.id for food in result.foods)))
            case Item():
                foods = " or ".join(food.id for food in result.foods) or "unknown"
                return f"{self.text[slice(*result.span)]}: {'not ' * result.negated}{foods}{'?' * (not result.placed)}"
            case Mention():
                return f"{result.words}: {', '.join(self._attributes(result))}"

    def _attributes(self, mention: Mention) -> list[str]:
        sure = mention.candidates[0] if mention.status == "sure" else None
        found = (
            ("dish" if sure.food.dish else " or ".join(sure.groups) or "not scored") if sure else mention.status,
            mention.negated and "denied",
            mention.amount and f"amount {mention.amount.words}",
            mention.cooking,
            mention.source,
            mention.parts and f"holds [{' | '.join(map(self._describe, mention.parts))}]",
        )
        return [each for each in found if isinstance(each, str)]
