import io
import math
from collections import Counter

import pdfplumber
import pytest

from bot.cli.cubes import cubes
from bot.errors import UserError
from media.cubes.nets import nets_pdf
from scoring.tables import CUBE_SIDES_MM

MM = 72 / 25.4


@pytest.fixture(scope="module")
def pages():
    with pdfplumber.open(io.BytesIO(nets_pdf())) as pdf:
        yield pdf.pages


def length(line):
    return round(math.hypot(line["width"], line["height"]) / MM, 2)


def faces(page):
    """The number in each face, and the distances between the lines on its opposite sides."""
    for word in page.extract_words(extra_attrs=["fontname"]):
        if "Bold" in word["fontname"]:
            x, y = (word["x0"] + word["x1"]) / 2, (word["top"] + word["bottom"]) / 2
            across = [line["x0"] - x for line in page.lines if line["top"] < y < line["bottom"]]
            down = [line["top"] - y for line in page.lines if line["x0"] < x < line["x1"]]
            yield int(word["text"]), between_nearest(across), between_nearest(down)


def between_nearest(offsets):
    return round((min(each for each in offsets if each > 0) - max(each for each in offsets if each < 0)) / MM, 2)


def test_each_cube_has_six_numbered_faces_of_true_size(pages):
    found = Counter(face for page in pages for face in faces(page))
    assert found == {(cube, side, side): 6 for cube, side in CUBE_SIDES_MM.items()}


def test_each_of_a_cubes_twelve_edges_is_a_fold_or_has_a_tab(pages):
    dashed = Counter(length(line) for page in pages for line in page.lines if line["dash"] and line["dash"][0])
    tabs = Counter(round(max(tab["width"], tab["height"]) / MM) for page in pages for tab in page.curves)
    assert dashed == dict.fromkeys(CUBE_SIDES_MM.values(), 12)
    assert tabs == {side: 10 if side > 55 else 7 for side in CUBE_SIDES_MM.values()}


def test_every_page_fits_a4_and_letter_and_has_a_true_ruler(pages):
    for page in pages:
        assert page.width / MM < 210.01 and page.height / MM < 279.4
        for mark in (*page.lines, *page.curves, *page.chars):
            assert min(mark["x0"], mark["top"], page.width - mark["x1"], page.height - mark["bottom"]) > 10 * MM
        ticks = sorted(line["x0"] / MM for line in page.lines if length(line) <= 4)
        assert [tick - ticks[0] for tick in ticks] == pytest.approx(range(101), abs=0.01)


def test_the_command_writes_the_pdf(tmp_path):
    cubes(tmp_path / "Cubes.PDF")
    assert (tmp_path / "Cubes.PDF").read_bytes() == nets_pdf()


@pytest.mark.parametrize(
    ("name", "cause"), [("results.csv", "must end in .pdf"), ("no/cubes.pdf", "cannot be written")]
)
def test_the_command_explains_a_wrong_path(tmp_path, name, cause):
    with pytest.raises(UserError, match=cause):
        cubes(tmp_path / name)
    assert not list(tmp_path.iterdir())
