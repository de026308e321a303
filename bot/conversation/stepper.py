"""Takes one step of the dialogue in a conversation, and keeps any interview from running for ever."""

import logging
from datetime import datetime, timedelta

from bot import metrics
from bot.config.configuration import Configuration
from bot.conversation.model import Change, Conversation
from bot.conversation.replies import Replies
from dialogues.engine.messages import Continuation, Input, Late, Message, Text, Ticks, Timeout
from dialogues.engine.replies import SMS_PART
from dialogues.engine.state import ANSWERS, State
from dialogues.engine.turn import step
from dialogues.instruments import instrument_of
from study.events import turn_of

log = logging.getLogger(__name__)

# Only another bot sends this many useless messages in a row. Going silent ends the loop.
MOST_IDLE_TURNS = 60
IDLE_TURNS_FORGOTTEN_AFTER = timedelta(hours=1)
# Multiples of the usual wait. A long SMS arrives in parts seconds apart; a single choice rarely has a sequel.
_FOR_SMS_PART, _FOR_ONE_CHOICE = 4, 0.25


class Stepper:
    def __init__(self, config: Configuration) -> None:
        self._config = config

    def step(self, conversation: Conversation, before: State, said: Input, now: datetime) -> Change:
        held = conversation.replies if conversation.replies and conversation.replies.held_until else None
        if held and held.interview_id == before.id and type(said) is Text:
            said = Continuation(said.text)
        state, messages = self._step(conversation, before, said, now)
        if state.is_live and state.turns >= self._config.settings.turns_per_interview:
            log.warning("An interview was ended. See DIETCHAT_TURNS_PER_INTERVIEW.", extra={"interview": state.id})
            voice = self._config.context.voice(state.language, state.channel, state.variants)
            state, messages = state.model_copy(update={"status": "expired"}), (Message(voice.say("ending.too_long")),)
        conversation.idle_turns = conversation.idle_turns + 1 if _is_idle(before, state, now) else 0
        if conversation.idle_turns > MOST_IDLE_TURNS:
            messages = ()
        entered = state.status if before is not conversation.state or state.status != before.status else None
        conversation.point_at(state)
        turn = turn_of(self._config.context, state, said, messages, now, str(conversation.address))
        if not messages:
            return Change((turn,), entered=entered)
        conversation.replies = Replies(turn=turn.id, interview_id=state.id, at=now, messages=messages)
        if wait := self._seconds_to_wait(state, said):
            conversation.replies.held_until = now.timestamp() + wait
            return Change((turn,), entered=entered)
        return Change((turn,), conversation.replies.outgoing(conversation.address, conversation.base_url, now), entered)

    def expire(self, conversation: Conversation, state: State, now: datetime) -> Change:
        """Ends an interview now, keeping the answers given so far."""
        return self.step(
            conversation, state.model_copy(update={"deadline": min(state.deadline or now, now)}), Timeout(), now
        )

    def _seconds_to_wait(self, state: State, said: Input) -> float:
        """How long to hold the reply. Text that comes before it is sent must continue the last message."""
        is_new_question = state.status == "open" and state.token != state.token_seen
        is_own_phone = state.mode == "self" and state.channel in ("sms", "whatsapp", "telegram")
        if isinstance(said, Ticks) or not (isinstance(said, Text) and is_new_question and is_own_phone):
            return 0
        is_sms_part = state.channel == "sms" and len(said.text) >= SMS_PART
        return self._config.settings.burst_seconds * (
            _FOR_SMS_PART if is_sms_part else 1 if state.may_go_on else _FOR_ONE_CHOICE
        )

    def set_aside(self, conversation: Conversation, said: Input, why: str, now: datetime) -> Change:
        """Keeps the message in the transcript, without taking it as an answer."""
        assert conversation.state
        if (
            why == "late"
            and isinstance(said, Text)
            and instrument_of(conversation.state).is_worth_telling(self._config.context, conversation.state, said.text)
        ):
            return self.step(conversation, conversation.state, Late(said.text), now)
        turn = turn_of(self._config.context, conversation.state, said, (), now).model_copy(update={"kind": why})
        return Change((turn,), conversation.send_again(now) if why == "unprompted" else ())

    def _step(
        self, conversation: Conversation, state: State, said: Input, now: datetime
    ) -> tuple[State, tuple[Message, ...]]:
        try:
            return step(self._config.context, state, said, now)
        except Exception:
            # The step is pure, so a redelivery would fail too, and Telegram would hold later messages behind it.
            log.exception("The dialogue could not take a message, which is kept", extra={"interview": state.id})
            metrics.FAULTS.labels("dialogue").inc()
            if said == Timeout():
                return state.model_copy(update={"status": "expired"}), ()
            # Repeating the question shows the respondent that the answer was not taken.
            replies = conversation.current_replies(now)
            return state, replies.messages if replies else ()


def _is_idle(before: State, after: State, now: datetime) -> bool:
    same = (before.token, before.status) == (after.token, after.status) and all(
        getattr(before, name) == getattr(after, name) for name in ANSWERS
    )
    return same and now - before.updated_at < IDLE_TURNS_FORGOTTEN_AFTER
