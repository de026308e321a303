"""Results for other systems: numbered so that a cursor can follow them, and announced by webhook."""
