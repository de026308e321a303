"""A folder for each provider, what they all implement, and how a message looks on each channel."""
