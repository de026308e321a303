"""Messages between respondents and the staff of a study."""
