"""The questions that a study adds before and after its instrument."""
