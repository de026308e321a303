import html
import re
from dataclasses import replace

import httpx
import pytest

from bot.app import create_app
from bot.config.context import load_context
from bot.config.settings import Settings, load_settings
from dialogues.gdqs.measures import BY_CUBE


@pytest.fixture
async def visitor():
    context = load_context(load_settings())
    english = context.wording("en")
    own = replace(english, language="xh").reworded({"cube.page": "<script>Molo</script>"}, own=True)
    app = create_app(Settings(), replace(context, wordings={**context.wordings, "xh": own}))
    client = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://127.0.0.1")
    async with app.router.lifespan_context(app), client:
        yield client, english.texts


async def test_the_page_is_light_and_links_each_cube_with_its_measure(visitor):
    client, texts = visitor
    page = (await client.get("/cubes?lang=en")).text

    assert len(page.encode()) < 3000
    assert "<script" not in page
    assert texts["cube.page"] in html.unescape(page)
    assert '<img src="pictures/cubes.jpg"' in page
    assert re.findall(r'href="pictures/cube-(\d+).jpg"><b>\1</b> (.+?)</a>', page) == [
        (str(cube), texts[f"measure.{measure.id}"]) for cube, measure in BY_CUBE.items()
    ]


@pytest.mark.parametrize(
    ("query", "language"),
    [("lang=xh", "xh"), ("lang=XH", "xh"), ("lang=xh-ZA", "xh"), ("", "en"), ("lang=zz", "en"), ('lang="><b>', "en")],
)
async def test_the_language_is_hers_or_else_the_first(visitor, query, language):
    client, _ = visitor
    page = (await client.get(f"/cubes?{query}")).text

    assert f'<html lang="{language}"' in page
    assert ("&lt;script&gt;Molo" in page) == (language == "xh")
    assert "<script" not in page
