"""An enumerator's chat: the list of people to call, and the interviews held with them."""
