"""Checks of a deployment. They only read, and contact nothing that the settings do not name."""
