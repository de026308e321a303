"""A study with simulated people, seen only from their phones and from the exported files."""
