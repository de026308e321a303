"""Load and fault runs of `dietchat serve`, on loopback against the fake providers. See docs/server.md."""
