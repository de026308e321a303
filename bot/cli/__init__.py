"""The commands. Each reads its options, calls `operations` and prints."""
