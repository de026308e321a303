"""How often a simulated respondent errs. docs/rehearsal.md gives each rate's source, or says that it has none."""

from dataclasses import dataclass
from typing import Final


@dataclass(frozen=True)
class Fallibility:
    """Each is a probability, but for `amount_spread`. The defaults are those of someone who never errs."""

    # She leaves it out when asked about its meal.
    forgets_main_food: float = 0
    forgets_snack_or_drink: float = 0
    # She does not type an ingredient that we did not offer, or does not tick one that we did.
    forgets_ingredient: float = 0
    overlooks_ingredient: float = 0
    # The read-back prompts for snacks and drinks. Any other food comes back only if she reads it closely.
    recalls_when_prompted: float = 1
    skims_read_back: float = 0
    # At each menu of kinds, for a food that we did not recognise.
    misplaces_food: float = 0
    # The standard deviation of the logarithm of the volume that she remembers, over the true one.
    amount_spread: float = 0
    # She wraps a meal in other talk, or says yes in her own words.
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
