"""`kata wydaj`: the students' repository, and the bundle for Classroom 50."""
