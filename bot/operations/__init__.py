"""What a programme does, as plain functions that print nothing. Commands and pages both call them."""
