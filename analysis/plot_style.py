"""One look for every plot. Lines differ in dash, so that no reader needs colour."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

from matplotlib import rc_context

INK: Final = "#0b4f8a"
BAND: Final = "0.9"


@contextmanager
def plot_style() -> Iterator[None]:
    """Applies the look. A plot must be both drawn and saved inside this context."""
    with rc_context(
        {
            # Names are the user's, and dollar signs in them must not be read as mathematics.
            "text.parse_math": False,
            "font.size": 9,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.titlelocation": "left",
            "figure.constrained_layout.use": True,
            "legend.frameon": False,
            "lines.color": INK,
            "savefig.dpi": 150,
            "svg.fonttype": "none",
            "svg.hashsalt": "dietchat",
        }
    ):
        yield
