"""SMS through an Android phone that runs capcom6's SMS Gateway app."""
