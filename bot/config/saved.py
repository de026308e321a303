"""What was saved from the browser: the settings' last source, after the environment and `.env`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Saved:
    # The providers' settings and the public URL, by name.
    values: Mapping[str, str] = field(default_factory=dict, repr=False)
    catalog: Path | None = None
    wording_dir: Path | None = None
    # The stored study's text, while the study file does not hold it, and for long work.
    study: str | None = None
