"""Works out which action an enumerator's message asks for."""

from bot.conversation.arrival import Arrival
from bot.conversation.parts import View
from bot.enumerators.actions import Actions, respondent_in
from bot.enumerators.interviews import EnumeratorTurn
from bot.enumerators.keywords import WITH_TEXT, Keywords, Word, looks_like_an_id, meant_by
from bot.enumerators.screens import BUTTONS, token_for
from dialogues.engine.context import Context
from dialogues.engine.messages import Message, Tap
from dialogues.engine.state import State
from dialogues.engine.turn import step
from dialogues.reading.phrases import tidied

# After this many meaningless messages in a row the bot is silent, so that two bots cannot keep each other talking.
MOST_MISSES = 20
_CORRECTIONS = ("forgot", "remove", "did_not_have", "swap")
# The keyword that led to each question to the enumerator.
_ASKED_BY: dict[View, Word] = {
    "confirm": "refused",
    "confirm_wrong_number": "wrong_number",
    "ask_appointment": "appointment",
    "ask_note": "note",
}


class CommandReader:
    def __init__(self, context: Context, arrival: Arrival, turn: EnumeratorTurn, actions: Actions) -> None:
        self._context = context
        self._arrival = arrival
        self._session = session = turn.session
        self._turn = turn
        self._do = actions
        self._words = Keywords(context, session.language)
        self._text = tidied(arrival.text)
        self._misses, session.misses = session.misses, 0

    async def serve(self) -> Message | None:
        said, state, session = self._arrival.said, self._arrival.conversation.state, self._session
        if isinstance(said, Tap) and said.token == token_for("list", *session.shown):
            self._turn.park()
            if 0 < said.number <= len(session.shown):
                return await self._act(None, session.shown[said.number - 1])
            return await self._do.show_list(session.page + 1)
        if session.view != "interview":
            return await self._tapped(said) if isinstance(said, Tap) else await self._in_menus(state)
        if state is None or not state.is_live:
            # The message was meant as an answer, and must not be taken for an id.
            self._do.note("expired", id=session.chosen)
        elif await self._do.caseload.allows(state):
            return await self._in_interview(state)
        else:
            self._do.withdraw(state)
        return await self._do.show_list()

    async def _in_interview(self, state: State) -> Message | None:
        if follow_up := await self._follow_up(respondent_in(state)):
            return await self._act(*follow_up)
        word, rest = self._words.in_interview(self._text, state)
        if word is None and looks_like_an_id(self._text) and meant_by(self._text, await self._do.caseload.everyone()):
            word, rest = "park", self._text
        if word is None and self._arrival.command != "pause":
            if self._arrival.command == "help":
                self._do.note("help_interview")
                self._do.note("help_follow_up")
            return await self._do.answer(state, self._arrival.said)
        self._turn.park()
        if word in ("refused", "not_reached", "wrong_number"):
            return await self._act(word, respondent_in(state))
        self._do.note("noted_parked", id=respondent_in(state))
        if not rest:
            return await self._do.show_list()
        following = meant_by(rest, await self._do.caseload.everyone())
        return await self._act(None, following.person.id) if following else await self._unknown()

    async def _tapped(self, tap: Tap) -> Message | None:
        session, words = self._session, BUTTONS.get(self._session.view, ())
        if session.chosen and tap.token == token_for(session.view, session.chosen) and 0 < tap.number <= len(words):
            return await self._act(words[tap.number - 1], session.chosen)
        self._do.note("old_button")
        return await self._show_again()

    async def _in_menus(self, ended: State | None) -> Message | None:
        chosen, asked = self._session.chosen, _ASKED_BY.get(self._session.view)
        word, rest = self._words.in_menus(self._text)
        follow_up = await self._follow_up(chosen)
        # A note that was asked for may well say "call back".
        if follow_up and (asked != "note" or follow_up[0] == "note"):
            return await self._act(*follow_up)
        if chosen and asked in WITH_TEXT and not (self._arrival.command or (word and not rest)):
            return await self._act(asked, chosen, self._text)
        if ended and self._reopens(ended):
            return await self._do.answer(ended, self._arrival.said)
        if (found := self._words.with_text(self._text)) and not found[0]:
            self._do.note("whom")
            return await self._do.show_list()
        if word is None or rest:
            people = await self._do.caseload.everyone()
            if due := meant_by(self._text, people):
                return await self._act(None, due.person.id)
            due = meant_by(rest, people)
            return await self._act(word, due.person.id) if due else await self._otherwise()
        if word == "more":
            return await self._do.show_list(self._session.page + 1)
        if self._session.chosen:
            return await self._act(word, self._session.chosen)
        if word not in ("list", "park"):
            self._do.note("whom")
        return await self._do.show_list()

    async def _follow_up(self, chosen: str | None) -> tuple[Word, str, str] | None:
        """The keyword, the respondent's id and the text, in a message such as KE-01 NOTE ask for her mother."""
        if (found := self._words.with_text(self._text)) is None:
            return None
        before, word, text = found
        people = await self._do.caseload.everyone()
        # With someone chosen, a plain number is likelier to be a part of the text, or an answer, than an id.
        if before:
            is_answer = self._session.view == "interview" and not looks_like_an_id(before)
            due = None if is_answer else meant_by(before, people)
            return (word, due.person.id, text) if due else None
        first, _, rest = text.partition(" ")
        if (not chosen or looks_like_an_id(first)) and (due := meant_by(first, people)):
            return word, due.person.id, rest
        return (word, chosen, text) if chosen else None

    async def _otherwise(self) -> Message | None:
        command, session = self._arrival.command, self._session
        if session.view == "card" and session.chosen and command == "start":
            return await self._act("begin", session.chosen)
        if language := self._words.language_named(self._text):
            session.language = language
        elif command == "language":
            self._turn.notes.append(self._do.screens.languages())
        elif command == "help":
            self._do.note("help")
            self._do.note("help_follow_up")
        elif command:
            return await self._do.show_list()
        else:
            session.misses = self._misses + 1
            if session.misses > MOST_MISSES:
                return None
            if any(map(str.isdecimal, self._text)) or not session.chosen:
                return await self._unknown()
        return await self._show_again()

    async def _unknown(self) -> Message:
        """Shows the list again. Were a card left open, BEGIN would apply to the person chosen before the typo."""
        self._do.note("unknown")
        return await self._do.show_list(self._session.page)

    async def _show_again(self) -> Message | None:
        session = self._session
        if session.chosen:
            return await self._act(_ASKED_BY.get(session.view), session.chosen)
        return await self._do.show_list(session.page)

    async def _act(self, word: Word | None, respondent_id: str, text: str = "") -> Message | None:
        session, do = self._session, self._do
        if word == "list":
            return await do.show_list()
        if (due := await do.caseload.one(respondent_id)) is None:
            return await self._unknown()
        self._turn.park()
        confirms = _ASKED_BY.get(session.view) if word == "confirm" and session.chosen == respondent_id else None
        if confirms == "refused":
            return await do.refuse(due)
        if "wrong_number" in (word, confirms):
            return await do.wrong_number(due, is_confirmed=word == "confirm")
        match word:
            case "refused":
                return do.ask("confirm", due)
            case "appointment":
                return await do.appointment(due, text)
            case "note":
                return await do.take_note(due, text)
            case "not_reached":
                return await do.not_reached(due)
        return await (do.begin if word == "begin" else do.choose)(due)

    def _reopens(self, ended: State) -> bool:
        """Whether the message is BACK or a correction that reopens the interview. Anything vaguer could be an id."""
        corrections = self._context.wording(ended.language).words(*_CORRECTIONS)
        is_plain = self._arrival.command == "back" or corrections.starts(self._text)
        return is_plain and step(self._context, ended, self._arrival.said, self._arrival.now)[0].is_live
