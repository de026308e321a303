"""Validating one method of measuring a diet against repeated days of another."""

__all__: list[str] = []
