"""The stored conversation at an address, and the one way to change it."""
