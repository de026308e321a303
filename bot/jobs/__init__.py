"""One worker process, and its background work."""
