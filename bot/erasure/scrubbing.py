"""Takes out of a conversation what belongs to someone who was erased."""

from collections.abc import Sequence
from datetime import datetime

from bot.conversation.model import Conversation
from bot.conversation.opt_outs import keep_opted_out
from bot.conversation.parts import AdmissionState, EnumeratorSession
from bot.providers.messages import Outgoing
from dialogues.engine.state import State
from study.privacy.erased_events import clues_in
from study.privacy.marks import Erasures

# Stands in for the interview id on the confirmation, the one message still sent to an erased person.
FAREWELL = "erased"


def belongs_to_erased(conversation: Conversation, erased: Erasures) -> bool:
    """Whether the whole conversation is an erased person's, and not shared with anyone else."""
    address, used_at = str(conversation.address), conversation.used_at
    is_listed = erased.covers("address", address, used_at) or erased.covers("former", address, used_at)
    return is_listed and not conversation.enumerator


def scrub(conversation: Conversation, erased: Erasures, now: datetime) -> bool:
    """Removes erased people from a conversation that others use too. True if anything was removed."""
    if not erased:
        return False
    before, address = conversation.model_dump(), str(conversation.address)
    for state in list(conversation.interviews.values()):
        if any(erased.covers(*clue) for clue in clues_in(state, address)):
            _remove(conversation, state)
    if conversation.admission:
        _scrub_admission(conversation.admission, erased, now)
    if conversation.enumerator:
        _scrub_session(conversation.enumerator, erased, now)
    if conversation.replies and erased.covers("interview", conversation.replies.interview_id):
        conversation.replies = None
    if (request := conversation.erasure) and any(erased.covers("person", id, request.at) for id in request.people):
        conversation.erasure = None
    if (chat := conversation.staff_chat) and erased.covers("person", chat.respondent_id, chat.began_at):
        conversation.staff_chat = None
    return conversation.model_dump() != before


def still_to_send(unsent: Sequence[Outgoing], erased: Erasures, was_named: bool) -> list[Outgoing]:
    """The messages that may still go. `was_named` drops those outside an interview, as they may name the person."""
    return [
        message
        for message in unsent
        if (message.interview_id or not was_named)
        and not erased.covers("interview", message.interview_id)
        and not erased.covers("person", message.respondent_id, message.queued_at)
    ]


def _remove(conversation: Conversation, state: State) -> None:
    del conversation.interviews[state.id]
    if conversation.current != state.id:
        return
    conversation.current = conversation.replies = None
    conversation.held, conversation.heard, conversation.relayed = [], "", {}
    if state.status == "stopped":
        # The opt-out covers the whole phone, so a blank interview takes it over.
        keep_opted_out(conversation, state.updated_at)


def _scrub_admission(admission: AdmissionState, erased: Erasures, now: datetime) -> None:
    others = [each for each in admission.invitations if not erased.covers("contact", each.contact_id, each.at)]
    was_last = admission.invitations[-1:] != others[-1:]
    if was_last or any(erased.covers("person", id, now) for id in admission.asked_who):
        admission.clear()
    admission.invitations = others


def _scrub_session(session: EnumeratorSession, erased: Erasures, now: datetime) -> None:
    def is_gone(id: str | None) -> bool:
        return erased.covers("person", id, now)

    session.traces = [t for t in session.traces if not erased.covers("person", t.respondent_id, t.interview.started_at)]
    session.calls = [call for call in session.calls if not erased.covers("person", call.respondent_id, call.at)]
    if any(map(is_gone, session.shown)):
        session.shown = []
    if is_gone(session.chosen):
        session.chosen, session.view = None, "list"
