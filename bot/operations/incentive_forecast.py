"""What the rounds' airtime should cost, in each country's own currency and against its budget."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from bot.config.places import Place, place_of
from dialogues.engine.incentive import money
from study.names import country_name
from study.protocol import VISITS, Study
from study.roster.people import Respondent
from study.rounds.case import is_outside_ages


def forecast_incentives(
    people: Iterable[Respondent], study: Study, default: Place, response: float
) -> tuple[list[dict[str, Any]], list[str]]:
    """A line for each country with an incentive, and warnings. `cost` is what paying everyone would take."""
    visits: Counter[str | None] = Counter()
    for person in (person for person in people if person.active and study.incentives):
        rounds = (each for each in study.rounds if not is_outside_ages(person, study.instrument_in(each), study.ages))
        visits[place_of(person, study, default).country] += sum(VISITS[round.schedule] for round in rounds)
    lines, warnings = [], []
    for country, each in study.incentives.items():
        count = round(visits[country] * response)
        about = {"country": country, "currency": each.currency, "amount": each.amount, "payments": count}
        lines.append(about | {"cost": count * each.cents / 100, "budget": each.budget})
        if count * each.cents > each.budget_cents:
            warnings.append(
                f"Airtime in {country_name(country)} would cost {money(count * each.cents, each.currency)}, and the"
                f" budget pays {each.budget_cents // each.cents:,} of {count:,} interviews. The rest are promised none."
            )
    return lines, warnings
