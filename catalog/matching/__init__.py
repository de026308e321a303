"""Finding foods in typed text. `matcher.Matcher` is the entry point, and lists the stages."""

__all__: list[str] = []
