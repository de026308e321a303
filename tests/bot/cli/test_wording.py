from pathlib import Path

import pytest
from typer.testing import CliRunner

from bot.cli.main import app
from bot.config.wordings import builtin_wordings
from bot.errors import UserError
from dialogues.instruments import INSTRUMENTS


def run(*arguments):
    return CliRunner().invoke(app, arguments, input="", catch_exceptions=False)


def translation(language, **texts):
    path = Path("wording", f"{language}.po")
    path.parent.mkdir(exist_ok=True)
    entries = (f'msgctxt "{key.replace("__", ".")}"\nmsgid "x"\nmsgstr "{text}"\n' for key, text in texts.items())
    path.write_text("\r\n".join(entries), encoding="utf-8-sig")
    return str(path)


@pytest.mark.parametrize("language", ["en", "fr"])
def test_an_exported_language_checks_clean(language):
    run("wording", "export", f"{language}.po")
    assert "0 errors, 0 warnings" in run("wording", "check", f"{language}.po").stdout
    with pytest.raises(UserError, match="exists"):
        run("wording", "export", f"{language}.po")


def test_a_new_language_needs_no_code(monkeypatch):
    path = translation("ha", language__name="Hausa", consent__ask="Ka yarda?")
    assert "consent.purpose: missing" in run("wording", "check", path).stderr
    monkeypatch.setenv("DIETCHAT_WORDING_DIR", "wording")
    monkeypatch.setenv("DIETCHAT_LANGUAGES", "HA")
    assert "Ka yarda?" in run("chat", "--no-save").stdout


@pytest.mark.parametrize(
    ("texts", "problem"),
    [
        ({"dish__ask": "Quoi ?"}, "{dish} is missing"),
        ({"dish__ask": "{dish} {plat}"}, "{plat} is not a placeholder"),
        ({"dish__ask": "{dish} {dish.__class__}"}, "placeholder is broken"),
        ({"words__done": "fini, end"}, "would unsubscribe her"),
        ({"dish__asks": "Quoi ?"}, "no text with this key"),
    ],
)
def test_a_broken_text_is_named_and_keeps_the_bot_from_starting(texts, problem, monkeypatch):
    result = run("wording", "check", translation("fr", **texts))
    assert result.exit_code == 1 and problem in result.stderr
    monkeypatch.setenv("DIETCHAT_WORDING_DIR", "wording")
    with pytest.raises(UserError, match="wording check"):
        run("script")


def test_a_text_outside_gsm7_gets_a_warning_of_its_cost():
    result = run("wording", "check", translation("fr", ending__thanks="Merci, à bientôt"))
    assert result.exit_code == 0 and "costs more by SMS" in result.stderr and "ô" in result.stderr


def test_a_script_holds_only_what_its_instrument_says():
    gdqs, mesa = run("script").stdout, run("script", "--instrument", "mesa").stdout
    for text in ("Which cube", "Amounts come later", "under 10 minutes"):
        assert text in gdqs and text not in mesa
    for text in ("cassava flour", "No amounts needed", "What did your child"):
        assert text in mesa and text not in gdqs


def test_the_scripts_hold_every_text():
    script = "".join(run("script", "--lang", "fr", "--instrument", name).stdout for name in INSTRUMENTS)
    texts = builtin_wordings()["fr"].texts
    assert all(line in script for key, text in texts.items() if not key.endswith("_sms") for line in text.split("\n"))


@pytest.mark.parametrize("line", ['msgstr "Salut', 'msgstr "Salut" à tous', 'msgstr "Dites "oui""', "Salut"])
def test_a_broken_line_is_named_and_never_cut_short(line):
    Path("fr.po").write_text(f'msgctxt "language.ask"\nmsgid "x"\n{line}\n', encoding="utf-8")
    with pytest.raises(UserError, match="line 3"):
        run("wording", "check", "fr.po")
