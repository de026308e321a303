"""SMS through any HTTP gateway, such as Kannel or a local aggregator, set up by templates."""
