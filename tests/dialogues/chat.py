"""A respondent at the keyboard, for tests. The state goes through JSON between every two turns."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache

from bot.config.wordings import builtin_wordings
from bot.providers.render import render_typed
from catalog.builtin import builtin_catalogue
from catalog.matching.matcher import Matcher
from dialogues.engine.context import Context, Options
from dialogues.engine.messages import Continuation, Text
from dialogues.engine.recording import record_of
from dialogues.engine.state import State
from dialogues.engine.turn import begin, step

WEDNESDAY_NOON = datetime(2026, 3, 4, 12, tzinfo=UTC)


@cache
def _context():
    catalogue = builtin_catalogue()
    return Context(catalogue, Matcher(catalogue), builtin_wordings())


def context_with(**options):
    return replace(_context(), options=Options(**options))


class Chat:
    def __init__(
        self,
        channel="telegram",
        language="en",
        country="KE",
        now=WEDNESDAY_NOON,
        zone="UTC",
        enrolment=None,
        earlier=None,
        **options,
    ):
        self.context, self.now = context_with(**options), now
        self.state = begin(
            "test",
            channel=channel,
            country=country,
            timezone=zone,
            now=now,
            language=language,
            instrument=self.context.options.instrument,
            enrolment=enrolment,
            consent=earlier,
        )
        self.messages, self.asked = (), []

    def send(self, *replies, after=10):
        for reply in replies:
            self.now += timedelta(seconds=after)
            state, self.messages = step(
                self.context, self.state, Text(reply) if isinstance(reply, str) else reply, self.now
            )
            self.state = State.model_validate_json(state.model_dump_json())
            self.asked.append(self.question)
        return self

    def burst(self, first, *more):
        """All but the first come before our reply has gone out."""
        return self.send(first).send(*map(Continuation, more), after=1)

    def agree(self):
        return self.send("hi", "1")

    def ate(self, *meals):
        """One text for each meal question from the first on; the rest get nothing."""
        return self.agree().send(*meals, *["0"] * (self.state.meal_questions - len(meals)))

    def until(self, name=None, *others):
        """Gives the plainest answer to each question until one of those comes, or the end."""
        for _ in range(400):
            if self.question in (name, *others) or not self.state.is_live:
                assert self.question in (name, *others)
                return self
            self.send(self.plain_answer())
        raise AssertionError(f"stuck at: {self.text}")

    def texts_to_the_end(self, *replies):
        """All that the bot says to these replies, and to the plainest answers after them."""
        texts = [self.send(reply).text for reply in replies]
        while self.state.is_live:
            texts.append(self.send(self.plain_answer()).text)
        return texts

    def until_probe(self):
        """A detail with two answers is asked by itself only once the joint question has failed."""
        while self.question not in ("probe", "extras"):
            self.send(self.plain_answer())
        return self.send("hmm") if self.question == "extras" else self

    def plain_answer(self):
        if not self.messages or self.state.status != "open":
            return "continue"
        if self.question.startswith("own."):
            return "skip"
        numbers = [option.number for option in self.messages[-1].options]
        plain = {"age": "15", "extra": "2", "cube": "10", "count": "3", "kind": "1", "which_food": "1"}
        if self.messages[-1].options and self.messages[-1].options[-1].letter:
            return self.messages[-1].options[-1].letter
        return plain.get(self.question, "0" if 0 in numbers else "1")

    def choose(self, *labels):
        options = self.messages[-1].options
        return self.send(" ".join(next(o.key for o in options if label in o.label) for label in labels))

    @property
    def question(self):
        return self.state.question

    @property
    def text(self):
        return "\n".join(part.text for message in self.messages for part in render_typed("sms", message))

    @property
    def record(self):
        return record_of(self.context, self.state)

    @property
    def foods(self):
        return [(food.occasion, food.words) for food in self.record.foods]

    @property
    def words(self):
        return [food.words for food in self.record.foods]

    @property
    def groups(self):
        return {food.words: food.group for food in self.record.foods}

    @property
    def categories(self):
        return self.until().record.score.categories


class LongChat(Chat):
    """With six meal questions and the paper's one cube for each group, as a study may choose."""

    def __init__(self, *arguments, **options):
        paper = {"telegram": "paper", "whatsapp": "paper"}
        super().__init__(*arguments, **{"meal_questions": 6, "amounts": paper} | options)
