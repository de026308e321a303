"""The personal web link: the interview as a page in the respondent's browser."""
