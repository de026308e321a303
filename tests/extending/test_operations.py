"""A page added from outside does a command's work by calling `bot.operations`, which prints nothing."""

import io
from pathlib import Path

from fastapi import FastAPI, Response
from httpx import ASGITransport, AsyncClient

from bot.config.settings import Settings
from bot.operations.export import export_data, target_of
from bot.operations.progress import Progress
from bot.operations.roster import list_people, set_active
from bot.operations.roster_import import import_roster
from study.results import Filters


class Collected(Progress):
    def __init__(self):
        self.told = []

    def tell(self, text):
        self.told.append(text)


async def test_a_route_imports_a_roster_withdraws_someone_and_exports(capsys):
    app, settings, progress = FastAPI(), Settings(), Collected()

    @app.post("/roster")
    def upload():
        Path("people.csv").write_text("id,phone,village\nA1,0712345678,Ahero\nB2,0722000111,Awasi\n")
        outcome = import_roster(settings, Path("people.csv"), country="KE")
        set_active(settings, ["B2"], False)
        return {"added": outcome.added, "active": [each.id for each in list_people(settings) if each.active]}

    @app.get("/contacts")
    def download():
        file = io.BytesIO()
        export_data(
            settings, target_of(None, "csv", False, "contacts", False, None), Filters(), file, progress=progress
        )
        return Response(file.getvalue())

    async with AsyncClient(transport=ASGITransport(app), base_url="http://test") as client:
        assert (await client.post("/roster")).json() == {"added": ["A1", "B2"], "active": ["A1"]}
        assert "A1" in (await client.get("/contacts")).text
    assert "village" in progress.told[0]
    assert capsys.readouterr() == ("", "")
