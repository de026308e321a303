"""A message's way in. Start with `stages.py`."""
