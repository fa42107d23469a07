"""The results folder: each submission's files and score, the rosters, and the teacher's marks."""
