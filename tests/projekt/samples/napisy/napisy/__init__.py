"""The topic of an exercise on strings."""
