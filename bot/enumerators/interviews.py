"""The interviews at an enumerator's address, and all that one turn does with them."""

import uuid
from dataclasses import replace
from datetime import datetime

from bot.conversation.model import Change, Conversation
from bot.conversation.opt_outs import opt_in
from bot.conversation.parts import MOST_PARKED, EnumeratorSession
from bot.conversation.replies import Replies
from bot.conversation.stepper import Stepper
from dialogues.engine.messages import Input, Message, Tap, Ticks
from dialogues.engine.question import lines
from dialogues.engine.state import State, Status
from study.enumerators.call_case import RecentInterview
from study.events import StudyEvent

_MARK_LENGTH = 8


class EnumeratorTurn:
    """The conversation's current interview is the open one, or the one just ended. The others are parked."""

    def __init__(self, stepper: Stepper, conversation: Conversation, session: EnumeratorSession, now: datetime) -> None:
        self.session = session
        self._stepper = stepper
        self._conversation = conversation
        self._now = now
        self.events: list[StudyEvent] = []
        # Lines for the enumerator alone. They head the next message, and stay out of the transcript.
        self.notes: list[str] = []
        self._entered: Status | None = None
        self._replies: Replies | None = None

    @property
    def live(self) -> list[State]:
        return [state for state in self._conversation.interviews.values() if state.is_live]

    @property
    def oldest_if_full(self) -> State | None:
        """The interview idle for longest, if one must be closed to make room for another."""
        return min(self.live, key=lambda state: state.updated_at) if len(self.live) >= MOST_PARKED else None

    def step(self, state: State, said: Input) -> State:
        if state is not self._conversation.state:
            self.park()
            self._conversation.current = state.id if state.id in self._conversation.interviews else None
        if isinstance(said, Tap | Ticks):
            mark, _, token = said.token.partition(".")
            said = replace(said, token=token if mark == state.id[:_MARK_LENGTH] else "")
        return self.take(self._stepper.step(self._conversation, state, said, self._now))

    def take(self, change: Change) -> State:
        """Adds a step's change to the turn, and marks each button with its interview, as all share the questions."""
        state, replies = self._conversation.state, self._conversation.replies
        assert state
        self.events += change.events
        self._entered = change.entered or self._entered
        if change.outgoing and replies:
            mark = f"{state.id[:_MARK_LENGTH]}."
            shown = map(_with_ranges, replies.messages) if state.channel == "whatsapp" else replies.messages
            marked = tuple(replace(each, token=mark + each.token.removeprefix(mark)) for each in shown)
            self._replies = self._conversation.replies = replies.model_copy(update={"messages": marked})
        return state

    def park(self) -> None:
        """Leaves the current interview. An open one waits untouched; an ended one is dropped, as SQL has it."""
        state = self._conversation.state
        self._conversation.current = self._conversation.replies = None
        if state and not state.is_live:
            self._forget(state)

    def close(self, state: State) -> None:
        """Ends an interview, keeping the answers given so far."""
        conversation, current = self._conversation, self._conversation.current
        conversation.current = state.id
        self._forget(self.take(self._stepper.expire(conversation, state, self._now)))
        conversation.current = current
        if current == state.id:
            conversation.current = conversation.replies = None

    def close_expired(self) -> None:
        for state in self.live:
            if state.expires_at and state.expires_at <= self._now:
                self.close(state)

    def close_all(self) -> None:
        self.opt_in()
        for state in self.live:
            self.close(state)

    def opt_in(self) -> None:
        """Parks the interview that an opt-out has stopped."""
        opt_in(self._conversation)
        self.park()

    def change(self, screen: Message | None = None) -> Change:
        """Joins the notes, the interview's replies and the screen. Notes and screens name others, so are not stored."""
        conversation, replies = self._conversation, self._replies
        messages = list(replies.messages if replies else ())
        if screen:
            ending = messages.pop().text if messages else None
            text = "\n\n".join(filter(None, (lines(*self.notes), ending, screen.text)))
            messages.append(replace(screen, text=text))
        elif messages and self.notes:
            messages[0] = replace(messages[0], text=lines(f"[{lines(*self.notes)}]", messages[0].text))
        replies = replies or Replies(turn=uuid.uuid4().hex, interview_id="", at=self._now, messages=())
        shown = replies.model_copy(update={"messages": tuple(messages)})
        outgoing = shown.outgoing(conversation.address, conversation.base_url, self._now)
        return Change(tuple(self.events), outgoing, self._entered)

    def _forget(self, state: State) -> None:
        del self._conversation.interviews[state.id]
        if state.mode == "enumerator":
            self.session.remember(RecentInterview.of(state))


def _with_ranges(message: Message) -> Message:
    """Puts an amount's lettered choices in the text, to be read out. WhatsApp would hide them in a list."""
    options = message.options
    if not (message.listed and options and all(option.alone and option.letter for option in options)):
        return message
    return replace(message, text=lines(message.text, *(f"{o.key} {o.label}" for o in options)), listed=False)
