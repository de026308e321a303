"""Invented studies."""
