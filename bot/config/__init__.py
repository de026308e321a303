"""Settings, and the programme's own files: the study, its wording and its tables."""
