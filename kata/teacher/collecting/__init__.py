"""Who handed in what, and which of their files are to be graded. Classroom 50 runs it, so it needs only IPython."""
