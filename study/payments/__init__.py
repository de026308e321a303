"""Airtime for finished interviews: its budget, and each payment from the promise on."""
