import pytest

from dialogues.wording.gsm import is_gsm
from testkit.calcium import play
from tests.dialogues.chat import context_with


@pytest.mark.parametrize("channel", ["telegram", "whatsapp", "sms", "terminal"])
@pytest.mark.parametrize(("seed", "language"), list(enumerate(["en", "fr", "sw", "es"])))
def test_a_respondent_who_slips_still_gets_her_true_result(channel, language, seed):
    context = context_with(instrument="calcium", languages=("en", "fr", "sw", "es"))
    played, error = play(context, channel, language, seed, slips=0.3)
    assert error < 0.1, played.transcript
    assert len(played.sent) == len(played.said)
    assert channel != "sms" or all(is_gsm(part.text) for part in played.sent)
