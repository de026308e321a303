"""The cubes as paper nets at true size. Lengths are millimetres from the page's bottom left."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final

from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from scoring.tables import CUBE_SIDES_MM

# As wide as A4 and as high as Letter, so neither paper needs any shrinking.
_PAGE: Final = (210, 279)
_LEFT, _RIGHT, _BOTTOM, _TOP = 12, 198, 33, 267
_GAP: Final = 5
_TAB: Final = 7
_INSTRUCTIONS: Final = (
    "Print at 100% (actual size). This ruler must be 100 mm long.",
    "Cut solid lines, fold dashed lines, glue grey tabs inside.",
    "Cubes 9 and 10: join the two strips into a ring, then add both lids.",
)

Step = tuple[int, int]
_WEST, _EAST, _SOUTH, _NORTH = (-1, 0), (1, 0), (0, -1), (0, 1)


@dataclass(frozen=True)
class _Piece:
    cube: int
    tabs_by_face: dict[Step, tuple[Step, ...]]

    def span(self, axis: int) -> tuple[int, int]:
        """The piece's two ends along an axis, tabs included, measured from the corner of face (0, 0)."""
        side = CUBE_SIDES_MM[self.cube]
        edges = [
            (face[axis] + far) * side + tab[axis] * _TAB
            for face, tabs in self.tabs_by_face.items()
            for tab in ((0, 0), *tabs)
            for far in (0, 1)
        ]
        return min(edges), max(edges)


def nets_pdf() -> bytes:
    file = io.BytesIO()
    canvas = Canvas(file, pagesize=(_PAGE[0] * mm, _PAGE[1] * mm), invariant=True)
    canvas.setTitle("The ten GDQS cubes, to cut and fold")
    canvas.setViewerPreference("PrintScaling", "None")
    for page in _pages():
        canvas.scale(mm, mm)
        canvas.setLineWidth(0.2)
        _draw_footer(canvas)
        for piece, x, y in page:
            for face in piece.tabs_by_face:
                _draw_face(canvas, piece, face, x, y)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def _pieces() -> Iterator[_Piece]:
    sides, end = (_WEST, _EAST), (_WEST, _EAST, _NORTH)
    for cube, side in CUBE_SIDES_MM.items():
        if 4 * side + _TAB <= _TOP - _BOTTOM:
            yield _Piece(cube, {(0, 0): sides, (0, 1): sides, (0, 2): (), (0, 3): end, (-1, 2): (), (1, 2): ()})
        else:
            strip, lid = _Piece(cube, {(0, 0): sides, (0, 1): end}), _Piece(cube, {(0, 0): ()})
            yield from (strip, strip, lid, lid)


def _pages() -> Iterator[list[tuple[_Piece, int, int]]]:
    """Fills each page in rows, from the top left."""
    page: list[tuple[_Piece, int, int]] = []
    x, row_top, row_bottom = _LEFT, _TOP, _TOP
    for piece in _pieces():
        (left, right), (bottom, top) = piece.span(0), piece.span(1)
        if x + right - left > _RIGHT:
            x, row_top = _LEFT, row_bottom - _GAP
        if row_top - (top - bottom) < _BOTTOM:
            yield page
            page, x, row_top, row_bottom = [], _LEFT, _TOP, _TOP
        page.append((piece, x - left, row_top - top))
        x, row_bottom = x + right - left + _GAP, min(row_bottom, row_top - (top - bottom))
    yield page


def _draw_face(canvas: Canvas, piece: _Piece, face: Step, x: float, y: float) -> None:
    side = CUBE_SIDES_MM[piece.cube]
    canvas.saveState()
    canvas.translate(x + (face[0] + 0.5) * side, y + (face[1] + 0.5) * side)
    canvas.setFont("Helvetica-Bold", side / 2)
    canvas.drawCentredString(0, -side / 10, str(piece.cube))
    canvas.setFont("Helvetica", 2 + side / 20)
    canvas.drawCentredString(0, -side / 3, f"{side} mm")
    for step in (_EAST, _NORTH, _WEST, _SOUTH):
        has_tab = step in piece.tabs_by_face[face]
        joined = (face[0] + step[0], face[1] + step[1]) in piece.tabs_by_face
        if has_tab:
            _draw_tab(canvas, side / 2)
        # A fold is drawn from only one of its faces, or the two dashed lines would fill each other's gaps.
        if not joined or step in (_EAST, _NORTH):
            canvas.setDash([1.5, 1.5] if joined or has_tab else [])
            canvas.line(side / 2, -side / 2, side / 2, side / 2)
        canvas.rotate(90)
    canvas.restoreState()


def _draw_tab(canvas: Canvas, half: float) -> None:
    outline = canvas.beginPath()
    outline.moveTo(half, -half)
    for corner in ((half + _TAB, _TAB - half), (half + _TAB, half - _TAB), (half, half)):
        outline.lineTo(*corner)
    canvas.setDash([])
    canvas.setFillGray(0.88)
    canvas.drawPath(outline, fill=1)


def _draw_footer(canvas: Canvas) -> None:
    canvas.setFont("Helvetica", 2.6)
    canvas.line(_LEFT, 15, _LEFT + 100, 15)
    for mark in range(101):
        canvas.line(_LEFT + mark, 15, _LEFT + mark, 19 if mark % 10 == 0 else 18 if mark % 5 == 0 else 17)
    for mark in range(0, 101, 10):
        canvas.drawCentredString(_LEFT + mark, 20, str(mark))
    for row, instruction in enumerate(_INSTRUCTIONS):
        canvas.drawString(_LEFT + 107, 23 - 4 * row, instruction)
