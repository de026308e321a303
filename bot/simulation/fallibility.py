"""How often a simulated respondent errs. The rates are assumptions, as docs/interview.md explains."""

from dataclasses import dataclass
from typing import Final


@dataclass(frozen=True)
class Fallibility:
    """Each field is a probability, except `amount_spread`. The defaults describe someone who never errs."""

    # Leaves a food out when asked about its meal.
    forgets_main_food: float = 0
    forgets_snack_or_drink: float = 0
    # Does not type an ingredient that was not offered, or does not tick one that was.
    forgets_ingredient: float = 0
    overlooks_ingredient: float = 0
    # The read-back prompts for snacks and drinks. Other foods come back only if it is read closely.
    recalls_when_prompted: float = 1
    skims_read_back: float = 0
    # Picks the wrong kind for an unrecognised food, at each menu of kinds.
    misplaces_food: float = 0
    # The standard deviation of log(remembered volume / true volume).
    amount_spread: float = 0
    # Wraps a meal in other talk, or says yes in other words.
    talks: float = 0


EXACT: Final = Fallibility()
FALLIBLE: Final = Fallibility(
    forgets_main_food=0.06,
    forgets_snack_or_drink=0.25,
    forgets_ingredient=0.5,
    overlooks_ingredient=0.1,
    recalls_when_prompted=0.5,
    skims_read_back=0.5,
    misplaces_food=0.2,
    amount_spread=0.4,
    talks=0.35,
)
