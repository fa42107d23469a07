"""The student's verbs, the check in a notebook, and the score of a push."""
