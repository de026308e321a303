"""Invitations, reminders and nudges: who is sent one, when and where."""
