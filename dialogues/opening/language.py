"""Choosing the language, which comes before every other question."""

from dialogues.engine.question import Choice, Question, Turn, lines
from dialogues.reading.phrases import Phrases, any_of, words_of
from dialogues.wording.voice import Voice


def _voices(turn: Turn) -> dict[str, Voice]:
    offered = dict.fromkeys((*turn.context.options.languages, turn.voice.wording.language))
    return {language: turn.context.voice(language, turn.state.channel) for language in offered}


def set_language(turn: Turn, language: str) -> None:
    turn.state.language, turn.state.language_chosen = language, True


def language_named(turn: Turn, text: str) -> str | None:
    """The offered language whose own name is all that she wrote."""
    for code, voice in _voices(turn).items():
        if words_of(voice.wording.words("polite").without(text)) == words_of(voice.say("language.name")):
            return code
    return None


def language_of_greeting(turn: Turn, text: str) -> str | None:
    """The language that a greeting is in. An English one tells nothing, since people say "hi" in any language."""
    if turn.context.wordings["en"].words("greeting").starts(text):
        return None
    return next((code for code, voice in _voices(turn).items() if voice.wording.words("greeting").starts(text)), None)


def ask_language(turn: Turn) -> Question | None:
    if turn.state.language_chosen or len(voices := _voices(turn)) == 1:
        return None
    choices = []
    for code, voice in voices.items():
        name = voice.say("language.name")
        choices.append(Choice(code, name, any_of(Phrases.of([code]), voice.wording.words("this_language"))))
    return Question(
        "language",
        about=None,
        text=lines(*(voice.say("language.ask") for voice in voices.values())),
        choices=choices,
        pick=lambda values: set_language(turn, values[0]),
    )
