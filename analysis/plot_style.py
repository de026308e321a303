"""One look for every plot. Lines differ in dash, so that no reader needs colour."""

from typing import Any, Final

INK: Final = "#0b4f8a"
BAND: Final = "0.9"
# For matplotlib's rc_context. A plot must be both drawn and saved inside it.
STYLE: Final[dict[Any, Any]] = {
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
