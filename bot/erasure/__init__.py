"""Erasing a person from both stores, at the programme's command or at the respondent's own request."""
