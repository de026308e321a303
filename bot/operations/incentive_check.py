"""A study's incentives in plain words, and what in them may be a mistake."""

from collections.abc import Iterator

from babel.numbers import get_territory_currencies

from dialogues.engine.incentive import money
from study.names import country_name
from study.protocol import Study


def incentives_in(study: Study) -> Iterator[str]:
    if not study.incentives:
        yield "Airtime: none."
    each_time = "for each finished visit" if study.rounds else "once for each person, as there are no rounds"
    for country, each in study.incentives.items():
        yield (
            f"Airtime in {country_name(country)}: {money(each.cents, each.currency)} {each_time}. The budget of"
            f" {money(each.budget_cents, each.currency)} covers {each.budget_cents // each.cents:,} interviews."
        )


def incentive_warnings(study: Study, has_gateway: bool) -> Iterator[str]:
    for country, each in study.incentives.items():
        if (usual := get_territory_currencies(country)) and each.currency not in usual:
            yield f"Airtime in {country_name(country)} is in {each.currency}, but its currency is {usual[0]}."
    if others := [code for code in study.countries if code not in study.incentives]:
        yield f"People in {', '.join(map(country_name, others))} get no airtime, and are promised none."
    if not has_gateway and any(each.automatic for each in study.incentives.values()):
        yield (
            "Africa's Talking is not set up, so no airtime is sent by itself. Set DIETCHAT_AFRICASTALKING_USERNAME and"
            " DIETCHAT_AFRICASTALKING_API_KEY, or pay from a list. For the list: dietchat payments export"
        )
