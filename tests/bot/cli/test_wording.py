from pathlib import Path

import pytest
from openpyxl import load_workbook
from typer.testing import CliRunner

from bot.cli.main import app
from bot.config.wordings import builtin_wordings, load_wordings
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


def test_a_workbook_has_the_study_s_texts_most_used_first_and_comes_back_unchanged(monkeypatch):
    run("wording", "export", "wording/hi.xlsx")
    title, header, *rows = load_workbook("wording/hi.xlsx").active.values
    assert "model-translated" in title[0] and header[:3] == ("key", "english", "translation")
    keys = [row[0] for row in rows]
    assert keys.index("consent.ask") < keys.index("kind.ask") and not any(key.startswith("week.") for key in keys)
    assert load_wordings(Path("wording"))[0]["hi"].own == set()
    Path("study.toml").write_text('version = 1\nname = "Ca"\ninstrument = "calcium"\n')
    run("wording", "export", "fr.xlsx")
    sections = {row[0].partition(".")[0] for row in load_workbook("fr.xlsx").active.values}
    assert "week" in sections and "cube" not in sections


def test_an_edited_workbook_rewords_the_interview_and_a_doubled_key_is_named(monkeypatch):
    run("wording", "export", "wording/fr.xlsx")
    book = load_workbook("wording/fr.xlsx")
    next(row for row in book.active.rows if row[0].value == "consent.ask")[2].value = "On y va ?"
    book.save("wording/fr.xlsx")
    monkeypatch.setenv("DIETCHAT_WORDING_DIR", "wording")
    assert "On y va ?" in run("chat", "--lang", "fr", "--no-save").stdout
    book.active.append(["consent.ask", "", "Autre chose"])
    book.save("wording/fr.xlsx")
    with pytest.raises(UserError, match="its own key"):
        run("wording", "check", "wording/fr.xlsx")


@pytest.mark.parametrize("command", ["chat --lang hi --instrument mesa", "script --lang hi --instrument calcium"])
def test_an_instrument_is_not_offered_in_a_language_that_lacks_it(command):
    with pytest.raises(UserError, match=r"interview for hi\. There is for en, es, fr, sw"):
        run(*command.split())


def test_nor_may_a_round_of_a_study_ask_for_it():
    lines = ["version = 1", 'name = "Ca"', 'languages = ["hi"]', "[[rounds]]", 'id = "a"', 'instrument = "calcium"']
    Path("study.toml").write_text("\n".join([*lines, "opens = 2040-01-01", "closes = 2040-01-09"]))
    with pytest.raises(UserError, match="languages: There is no wording of the calcium interview for hi"):
        run("study", "check")
