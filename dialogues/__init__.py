"""What to say next. Nothing here reads a clock, a file or the network.

Throughout this package, "she" is the respondent and "we" are the bot.
"""

__all__: list[str] = []
