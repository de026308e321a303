"""A days file: what each simulated respondent ate, one JSON object a line."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, field_validator, model_validator

from bot.errors import UserError
from catalog.food import FOOD_GROUPS
from dialogues.engine.context import Context
from dialogues.recall.day import Occasion

SAMPLE_DAYS = Path(__file__).with_name("sample_days.jsonl")
LARGEST_FILE_BYTES = 50_000_000

_LowerCase = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)


class Eaten(BaseModel):
    """`say` is what the respondent types. The rest is what the respondent knows when asked."""

    say: str = Field(min_length=1)
    name: str = ""
    group: Annotated[str | None, _LowerCase] = None
    grams: float | None = Field(None, ge=0, allow_inf_nan=False)
    ingredients: list["Eaten"] | None = None
    deep_fried: Annotated[Literal["bought", "home"] | None, _LowerCase] = None

    @model_validator(mode="after")
    def _is_food_or_dish(self) -> Self:
        if not self.ingredients and (self.grams is None or self.group not in FOOD_GROUPS):
            raise ValueError(f"'{self.say}' needs either ingredients, or grams and a GDQS group id (or 'none')")
        if any(part.ingredients for part in self.ingredients or ()):
            raise ValueError(f"the ingredients of '{self.say}' cannot have ingredients of their own")
        return self


class Meal(BaseModel):
    occasion: Annotated[Occasion, _LowerCase]
    foods: list[Eaten]


class DietDay(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str
    lang: Annotated[str, _LowerCase] = "en"
    country: str | None = None
    meals: list[Meal]

    @field_validator("country")
    @classmethod
    def _upper_case(cls, country: str | None) -> str | None:
        return country.strip().upper() if country else None


def read_days(path: Path) -> list[DietDay]:
    try:
        if path.stat().st_size > LARGEST_FILE_BYTES:
            raise UserError(f"{path} is over {LARGEST_FILE_BYTES:,} bytes. Split it.")
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8. Save it again with that encoding.") from None
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None
    days = [_parse(path, number, line) for number, line in enumerate(lines, start=1) if line.strip()]
    if not days:
        raise UserError(f"{path} has no days. It needs one JSON object a line.")
    return days


def _parse(path: Path, number: int, line: str) -> DietDay:
    try:
        return DietDay.model_validate_json(line)
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"])) or "a day must be one JSON object on one line"
        raise UserError(f"{path}, line {number}: {place}: {problem['msg']}") from None


def translated(day: DietDay, language: str, context: Context) -> DietDay:
    """The same day, told with the catalogue's names in another language."""

    def told(food: Eaten) -> Eaten:
        mentions = context.matcher.read(food.say, day.lang, day.country)
        is_known = len(mentions) == 1 and mentions[0].status == "sure"
        say = mentions[0].candidates[0].food.name(language) if is_known else food.say
        return food.model_copy(
            update={"say": say, "ingredients": food.ingredients and list(map(told, food.ingredients))}
        )

    meals = [Meal(occasion=meal.occasion, foods=list(map(told, meal.foods))) for meal in day.meals]
    return day if language == day.lang else day.model_copy(update={"lang": language, "meals": meals})
