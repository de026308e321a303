"""Data that an analysis cannot use."""


class AnalysisError(Exception):
    """Data that an analysis cannot use. The message is fit for the user, and says what to correct."""
