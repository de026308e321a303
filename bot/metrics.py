"""Prometheus metrics. Labels take only fixed words, never anything that a person or provider sent."""

from prometheus_client import Counter, Gauge, Histogram

RECEIVED = Counter("dietchat_messages_received", "Incoming messages, by what became of them", ["channel", "result"])
SENDS = Counter("dietchat_sends", "Attempts to send a message", ["channel", "result"])
RECEIPTS = Counter("dietchat_receipts", "Delivery receipts", ["channel", "status"])
CAUGHT_UP = Counter("dietchat_messages_caught_up", "Messages that were fetched or delivered late", ["channel"])
INTERVIEWS = Counter("dietchat_interviews", "Interviews that entered a status", ["channel", "status"])
FAULTS = Counter("dietchat_faults", "Work that had to wait or failed", ["part"])
TURN_SECONDS = Histogram("dietchat_turn_seconds", "From reading a message to having stored it")
# Every worker reads these from the shared store, so they are not added up.
WAITING = Gauge("dietchat_waiting", "Work in the store", ["queue"], multiprocess_mode="mostrecent")
