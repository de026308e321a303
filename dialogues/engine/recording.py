"""Making an interview's record from its state."""

from catalog.dqq import dqq_group
from dialogues.engine.context import Context
from dialogues.engine.state import State
from dialogues.gdqs.result import eaten, measured, mixed_dishes, oil_used
from dialogues.instruments import instrument_of
from dialogues.mesa.links import FROM_LIST
from dialogues.mesa.result import mesa_of
from dialogues.recall.day import Item
from dialogues.record import Record, RecordedAmount, RecordedFood
from scoring.tables import CATEGORIES

_COPIED = (Record.model_fields.keys() & State.model_fields.keys()) - {"version", "status", "finished_at"}


def record_of(context: Context, state: State) -> Record:
    is_finished = state.is_finished
    # MESA scores meals and snacks apart, which three meal questions cannot tell.
    has_six_occasions = bool(state.day.occasions) and not state.joins_snacks_to_meals
    foods = [_food(item) for item in state.day.foods]
    return Record(
        **{name: getattr(state, name) for name in _COPIED},
        mode=state.mode,
        status="finished" if is_finished else state.status,
        finished_at=state.finished_at if is_finished else None,
        occasions=state.day.occasions,
        foods=foods,
        mesa=mesa_of(foods, state.day.occasions) if is_finished and has_six_occasions else None,
        amounts=_amounts(state),
        mixed_dishes=mixed_dishes(state.day),
        oil_used=oil_used(state.day),
        **(instrument_of(state).result(context, state) if is_finished else {}),
    )


def _food(item: Item) -> RecordedFood:
    food = item.food
    return RecordedFood(
        id=item.id,
        occasion=item.occasion,
        words=item.words,
        first_words=item.first_words,
        dish_id=item.dish_id,
        food_id=food.id if food and FROM_LIST not in food.tags else None,
        name=food.name if food else None,
        group=item.group,
        is_dish=item.is_dish,
        basis=item.basis if food else None,
        probe_answers=item.probe_answers,
        deep_fried="bought" if item.frying == "bought" else "home" if item.frying == "home" else None,
        stated_amount=item.amount_words,
        dqq=dqq_group(food.dqq, food.group) if food and food.group else None,
        mesa=food.mesa if food else None,
    )


def _amounts(state: State) -> list[RecordedAmount]:
    amounts = []
    for group, items in eaten(state.day).items():
        if known := measured(state.day, group, items, state.amount_method):
            answer = None if known.method in ("stated", "inferred") else state.day.amounts[group]
            amounts.append(
                RecordedAmount(
                    group=group,
                    method=known.method,
                    covers=answer.covers if answer else tuple(item.id for item in items),
                    cube=answer.cube if answer else None,
                    as_big=answer.as_big if answer else None,
                    category=CATEGORIES[known.portion.level],
                    grams=round(known.portion.grams, 3),
                )
            )
    return amounts
