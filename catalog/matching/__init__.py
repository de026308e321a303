"""Finding foods in typed text. `matcher.Matcher` is the way in, and lists the stages."""

__all__: list[str] = []
