"""Backing up both stores to one file, and restoring them from it."""
