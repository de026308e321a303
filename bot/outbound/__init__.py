"""Sending: outboxes, retries, receipts and caps."""
