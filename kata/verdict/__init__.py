"""A problem, a step's result, the score, and their Polish."""
