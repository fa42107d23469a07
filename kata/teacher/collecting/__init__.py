"""Who handed in what, and which of their files are to be graded. The standard library only."""
