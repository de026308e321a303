"""The pages that set a study up, from describing it to its launch."""
