"""The only room in which a student's code is loaded and run."""
