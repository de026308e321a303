"""Keeps each version of the catalogue in SQL, so that a record's `catalogue_version` can be looked up."""

import json
import zlib
from dataclasses import asdict

from sqlalchemy import Engine

from catalog.catalogue import Catalogue, content_of
from study.database import add_missing, has_any, reaching_database
from study.tables import catalogues, interviews

FORMAT = 1


def keep_catalogue(database: Engine, catalogue: Catalogue) -> bool:
    """Does nothing and returns False until there is an interview, since a restore needs an empty database."""
    with reaching_database(), database.begin() as connection:
        if not has_any(connection, interviews):
            return False
        for layer in filter(None, (catalogue.base, catalogue)):
            if not has_any(connection, catalogues, catalogues.c.version == layer.version):
                add_missing(connection, catalogues, [_row(layer)])
    return True


def _row(catalogue: Catalogue) -> dict[str, object]:
    base = catalogue.base
    content = {
        "version": FORMAT,
        "probes": [asdict(probe) for probe in catalogue.probes.values()],
        "foods": [content_of(food) for key, food in catalogue.foods.items() if not base or base.foods.get(key) != food],
    }
    packed = zlib.compress(json.dumps(content).encode())
    return {"version": catalogue.version, "base": base.version if base else None, "content": packed}
