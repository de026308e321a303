"""A new user's way, in a real browser, from an empty folder to a first finished interview.

To save the guide's screenshots, run from the project's root: python -m testkit.first_study
"""

import io
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from bot.simulation.respondent import Respondent
from testkit.dashboard import PASSWORD
from testkit.servers import free_port, wait_until
from testkit.turns import default_context, sample_day
from testkit.web_link import Page

ROOT = Path(__file__).parents[1]
ROSTER = b"""Participant ID,Name,Mobile number,Village
001,Achieng,0712 345 601,Ahero
002,Wanjiru,0712 345 602,Ahero
003,Nafula,0712 345,Kombewa
004,Mumbua,0712 345 604,Kombewa
"""


@contextmanager
def first_run(folder):
    """Runs `serve` with no settings, and gives the link that it prints."""
    command = [sys.executable, "-c", "from bot.cli.main import main; main()", "serve", "--port", str(free_port())]
    env, log = {"PATH": os.environ["PATH"], "PYTHONPATH": str(ROOT)}, folder / "output"
    (empty := folder / "study").mkdir()
    with log.open("w") as file, subprocess.Popen(command, cwd=empty, env=env, stdout=file, stderr=file) as server:
        try:
            wait_until(lambda: "Uvicorn running" in log.read_text() or server.poll() is not None)
            yield re.search(r"http://\S+/welcome\S+", log.read_text())[0]
        finally:
            server.kill()


def press(page, name):
    page.get_by_role("button", name=name).or_(page.locator("main").get_by_role("link", name=name)).click()


def launch_study(page, link, look=lambda name: None):
    """Takes only the next step that each page offers. `look` is called where the guide has a picture."""
    page.goto(link)
    page.get_by_label("Name").fill("grace")
    for name in ("password", "again"):
        page.fill(f"[name={name}]", PASSWORD)
    press(page, "Begin")
    page.get_by_label("Name of the study").fill("Lishe Bora")
    page.get_by_label("Your organisation").fill("Lakeside Nutrition Trust")
    page.get_by_label("Contact").fill("Grace, 0712 345 600")
    page.locator("select").first.select_option(label="Kenya")
    page.get_by_label("Swahili").check()
    press(page, "Save")
    press(page, "Back to the checklist")
    expect(page.locator("[aria-current=step]")).to_contain_text("Add people")
    look("setup")
    press(page, "Start: Add people")
    page.set_input_files("[type=file]", {"name": "women.csv", "mimeType": "text/csv", "buffer": ROSTER})
    press(page, "Preview")
    expect(page.locator(".tile b")).to_have_text(["3", "0", "0", "1"])
    look("roster")
    press(page, "Import the good rows (3)")
    press(page, "Next: Try the interview")
    press(page, "Start the practice")
    practice = page.frame_locator("iframe")
    practice.get_by_role("button", name="I agree").click()
    expect(practice.locator("#question")).to_contain_text("waking up")
    press(page, "Next: See what to expect")
    press(page, "Launch the study")
    expect(page.locator("main")).to_contain_text("The study is running")


def finish_interview(page):
    """Returns the closing words."""
    respondent, fields = Respondent(sample_day("en"), default_context(), "web"), {"button": "begin:en"}
    while True:
        turn, button = page.locator("[name=turn]").input_value(), fields.pop("button", None)
        for name, value in fields.items():
            page.fill("#text", value) if name == "text" else page.check(f"[name={name}]")
        page.locator(f"button[value='{button}']" if button else "button:not([name]):not(.unseen)").first.click()
        expect(page.locator("[name=turn]")).not_to_have_value(turn)
        if not (shown := Page(page.content())).is_question:
            return shown.text
        fields = shown.fields_for(respondent.reply([shown.as_message()]))


def save_screenshots():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    with TemporaryDirectory() as folder, first_run(Path(folder)) as link, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program).new_page(viewport={"width": 1000, "height": 700})

        def save(name):
            picture = Image.open(io.BytesIO(page.screenshot(full_page=True))).convert("RGB")
            picture.quantize(64, Image.Quantize.MAXCOVERAGE).save(ROOT / f"docs/images/{name}.png", optimize=True)

        launch_study(page, link, save)


if __name__ == "__main__":
    save_screenshots()
