"""Both stores in one file, and back."""
