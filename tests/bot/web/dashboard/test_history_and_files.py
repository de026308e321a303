import io
from pathlib import Path

from openpyxl import load_workbook

from testkit.dashboard import wait_until

ONE, TWO = (f'version = 1\nname = "Mlo"\nconsent.en = "{text}"\nlanguages = ["en"]\n' for text in ("<b>One", "Two"))


def edit(worker, text):
    Path("draft").write_text(text)
    Path("draft").replace("study.toml")
    wait_until(lambda: worker.config.last_read == text.encode())


def upload(visitor, field, name, content, **form):
    return visitor.post("files", data=visitor.open_form("files") | form, files={field: (name, content)})


def test_a_version_is_brought_back_and_a_faulty_file_is_settled(site, visitor):
    worker = site[1]
    visitor.log_in()
    edit(worker, ONE), edit(worker, TWO)
    assert "The consent text changes" in visitor.read("history?number=1")
    assert "<b>One" not in visitor.get("history?number=1").text
    assert "Someone else changed" in visitor.submit("history", number="1", version="1").text
    assert "Version 3 is in use" in visitor.submit("history", number="1", version="2").text
    assert (Path("study.toml").read_text(), worker.context.options.consent) == (ONE, {"en": "<b>One"})
    edit(worker, "name = ")
    assert "has a mistake" in visitor.read("files")
    visitor.submit("history", "history-settle", keep="stored", version="3")
    assert "has a mistake" not in visitor.read("files")
    assert Path("study.toml").read_text() == ONE


def test_a_workbook_is_checked_used_and_taken_away(site, visitor):
    worker, foods = site[1], b"id,en,group\nzorblat,zorblat,legumes\n"
    visitor.log_in()
    refused = upload(visitor, "workbook", "ours.csv", foods.replace(b"legumes", b"pebbles"))
    assert (refused.status_code, "pebbles" in refused.text) == (400, True)
    assert upload(visitor, "workbook", "ours.xlsx", b"\0no workbook").status_code == 400
    assert "Foods added: 1" in upload(visitor, "workbook", "ours.csv", foods).text
    assert "zorblat" in worker.context.catalogue.foods
    assert visitor.get("files-download").content == foods
    visitor.submit("files", "files-remove", name="catalogue")
    assert "zorblat" not in worker.context.catalogue.foods


def test_a_translation_adds_a_language_that_stays_while_the_study_offers_it(site, visitor):
    worker, content = site[1], io.BytesIO()
    visitor.log_in()
    book = load_workbook(io.BytesIO(visitor.get("files-download?name=en").content))
    next(row for row in book.active if row[0].value == "language.name")[2].value = "Yoruba"
    book.save(content)
    assert upload(visitor, "translation", "yo.xlsx", content.getvalue(), language="../yo").status_code == 400
    assert "Yoruba" in upload(visitor, "translation", "yo (1).xlsx", content.getvalue(), language="yo").text
    edit(worker, 'version = 1\nname = "Mlo"\nlanguages = ["yo"]')
    assert worker.context.options.languages == ("yo",)
    assert "Take that language out" in visitor.submit("files", "files-remove", name="yo").text
