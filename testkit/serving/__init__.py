"""Real server processes, and crowds of people to write to them."""
