"""The general rules of diagnosis. Each takes the evidence, and returns a sentence or None."""
