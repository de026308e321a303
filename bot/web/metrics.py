"""Serves all workers' metrics on a separate port, so that the public proxy cannot reach them."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from bot.errors import UserError


@contextmanager
def serving_metrics(host: str, port: int) -> Iterator[None]:
    with tempfile.TemporaryDirectory(prefix="dietchat-metrics-") as folder:
        # Each worker keeps its counts in a file here. The library reads the variable once, when first imported.
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
        from prometheus_client import CollectorRegistry, multiprocess, start_http_server

        registry = CollectorRegistry()
        multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
        try:
            server, _ = start_http_server(port, host, registry)
        except OSError as error:
            raise UserError(f"Metrics cannot use {host}:{port}: {error}. Check DIETCHAT_METRICS_PORT.") from None
        try:
            yield
        finally:
            server.shutdown()
            server.server_close()
