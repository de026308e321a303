"""What the bot says outside an interview, and reading the answer to "Who is writing?"."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import replace

from bot.conversation.model import Conversation
from dialogues.engine.context import Context
from dialogues.engine.messages import Channel, Input, Message, Option, Tap, Text
from dialogues.engine.question import lines
from dialogues.reading.phrases import words_of
from dialogues.wording.voice import Voice
from study.roster.people import Respondent

BEGIN_TOKEN = "begin"
# More people on one number are not a household, so their names are not listed to whoever holds the phone.
MOST_LISTED = 9


def voices(context: Context, channel: Channel, languages: Iterable[str | None]) -> list[Voice]:
    """A voice for each language. None stands for all of the study's languages."""
    codes = [code for language in languages for code in ([language] if language else context.options.languages)]
    return [context.voice(code, channel) for code in dict.fromkeys(codes)]


def invitation(speakers: Sequence[Voice], study: str, kind: str, who: str | None = None) -> Message:
    """`who` names the invited person, on a shared phone."""

    def text(voice: Voice) -> str:
        body = voice.say(f"invitation.{kind}", study=voice.echo(study))
        return lines(who and voice.say("invitation.for", who=voice.echo(who)), body, voice.say("consent.opt_out"))

    begin = Option(1, speakers[0].say("invitation.begin"))
    return Message("\n\n".join(map(text, speakers)), (begin,), listed=False, token=BEGIN_TOKEN)


def link_invitation(
    speakers: Sequence[Voice], study: str, kind: str, link: str, who: str | None = None, *, can_reply: bool = False
) -> Message:
    """An invitation, reminder or nudge. It names the study and the link once, so that two languages fit one SMS."""

    def text(voice: Voice) -> str:
        name = who and voice.say("invitation.for", who=voice.echo(who))
        return " ".join(filter(None, (name, voice.say(f"link.{kind}"))))

    texts = "\n".join(dict.fromkeys(map(text, speakers)))
    opt_outs = (voice.say("consent.opt_out") for voice in speakers if can_reply)
    return Message(lines(f"{speakers[0].echo(study)}: {texts}", link, *opt_outs))


def nudge(context: Context, conversation: Conversation, study: str, who: str | None) -> Message:
    """Urges the respondent to go on. It repeats the open question, so that any reply answers what is on screen."""
    state, replies = conversation.state, conversation.replies
    assert state
    voice = context.voice(state.language, state.channel)
    question = replies.messages[-1] if replies and state.status == "open" else None
    text = lines(
        who and voice.say("invitation.for", who=voice.echo(who)),
        voice.say("invitation.nudge" if question else "invitation.nudge_paused", study=voice.echo(study)),
    )
    return replace(question, text=lines(text, question.text)) if question else Message(text)


def notice(speakers: Sequence[Voice], *keys: str) -> Message:
    return Message("\n\n".join(" ".join(map(voice.say, keys)) for voice in speakers))


def who_is_writing(speakers: Sequence[Voice], people: Sequence[Respondent]) -> Message:
    if len(people) > MOST_LISTED:
        return notice(speakers, "reception.who", "reception.send_id")
    labels = [*(speakers[0].echo(name_among(person, people)) for person in people), speakers[0].say("reception.other")]
    return Message(
        lines(*(voice.say("reception.who") for voice in speakers)),
        tuple(Option(number, label) for number, label in enumerate(labels, 1)),
        token=who_token(people),
        menu_label=speakers[0].say("common.menu"),
    )


def chosen(said: Input, people: Sequence[Respondent]) -> int | None:
    """The chosen person's place in the list, from 1. One past the end means "someone else"."""
    if len(people) > MOST_LISTED:
        return _by_id_or_name(said, people)
    if isinstance(said, Tap):
        return said.number if said.token == who_token(people) and 0 < said.number <= len(people) + 1 else None
    words = words_of(said.text if isinstance(said, Text) else "")
    by_name = [n for n, person in enumerate(people, 1) if words == words_of(name_among(person, people))]
    by_number = [n for n in range(1, len(people) + 2) if words == words_of(str(n))]
    return next(iter(by_number or by_name), None)


def _by_id_or_name(said: Input, people: Sequence[Respondent]) -> int | None:
    """For when no list was shown, so that a typed number can only be an id."""
    words = words_of(said.text if isinstance(said, Text) else "")
    ids = [n for n, person in enumerate(people, 1) if words == words_of(person.id)]
    named = ids or [
        n for n, person in enumerate(people, 1) if words in map(words_of, (person.name, f"{person.name} {person.id}"))
    ]
    return named[0] if words and len(named) == 1 else None


def who_token(people: Sequence[Respondent]) -> str:
    """A token of the people listed, so that an old button cannot pick someone else after the roster changes."""
    return hashlib.blake2b(repr([person.id for person in people]).encode(), digest_size=4).hexdigest()


def name_among(person: Respondent, people: Sequence[Respondent]) -> str:
    """The person's name, followed by the id if the name is missing or shared with another of `people`."""
    name = person.name
    return name if name and [each.name for each in people].count(name) == 1 else f"{name} {person.id}".strip()
