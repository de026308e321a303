import pytest

from bot.config.wordings import builtin_wordings
from bot.enumerators.keywords import EVERYWHERE, WITH_TEXT
from dialogues.engine.turn import begin
from dialogues.reading.commands import command_in
from dialogues.reading.phrases import words_of
from testkit.turns import NOW, default_context

LANGUAGES = list(builtin_wordings())


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_words_that_work_in_an_interview_mean_nothing_else_in_any_language(language):
    context = default_context()
    phrases = {phrase for word in EVERYWHERE for phrase in context.wording(language).words(f"desk.{word}").phrases}
    for spoken in LANGUAGES:
        wording = context.wording(spoken)
        state = begin("id", channel="sms", country=None, timezone="UTC", now=NOW, language=spoken)
        # A cue is only ever a part of a reply.
        replies = (wording.words(each) for each in wording.meanings if not each.startswith(("desk.", "cue.")))
        taken = {phrase for each in replies for phrase in each.phrases}
        taken |= {words_of(text) for key, text in wording.texts.items() if "desk." not in key}
        assert phrases & taken == set()
        for text in map(" ".join, phrases):
            assert command_in(context, state, text) is None
            assert [m for m in context.matcher.read(text, spoken, None) if m.status == "sure"] == [], text


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_button_fits_whatsapp_and_help_names_each_word(language):
    wording = default_context().wording(language)
    assert all(len(text) <= 20 for key, text in wording.texts.items() if key.startswith("desk.button."))
    for key in ("desk.help", "desk.help_interview"):
        text = f"{wording.texts[key]} {wording.texts['desk.help_follow_up']}"
        assert all(wording.words(f"desk.{word}").find(text) for word in (*EVERYWHERE, *WITH_TEXT))
