"""The nodes of a Redis Cluster as last seen, so that a restart does not depend on the one that the URL names."""

import logging
import os
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from pydantic import BaseModel, ValidationError

log = logging.getLogger(__name__)


class ClusterNodes(BaseModel):
    """Each node is `host:port`. `named` is the node in the URL; the list is ignored for any other URL."""

    version: Literal[1] = 1
    named: str
    nodes: list[str]


def urls_to_try(url: str, file: Path) -> list[str]:
    """The URL itself, and then the same with each node that was seen behind it."""
    try:
        known = ClusterNodes.model_validate_json(file.read_bytes())
    except (OSError, ValidationError):
        return [url]
    parts = urlsplit(url)
    login, at, named = parts.netloc.rpartition("@")
    others = [node for node in known.nodes if node != named] if known.named == named else []
    return [url, *(parts._replace(netloc=f"{login}{at}{node}").geturl() for node in others)]


def remember_nodes(url: str, nodes: list[tuple[str, int]], file: Path) -> None:
    written = sorted(f"[{host}]:{port}" if ":" in host else f"{host}:{port}" for host, port in nodes)
    known = ClusterNodes(named=urlsplit(url).netloc.rpartition("@")[2], nodes=written)
    # Several workers may write the file at once.
    draft = file.with_name(f"{file.name}.{os.getpid()}")
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft.write_text(known.model_dump_json())
        draft.replace(file)
    except OSError as error:
        log.warning("The Redis cluster's nodes cannot be noted in DIETCHAT_DATA_DIR: %s", error.strerror)
