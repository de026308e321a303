"""Simulated respondents, with whom a programme sees length and cost before launch."""
