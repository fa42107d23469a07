"""The teacher's side: handing the exercise out, the platforms' graders, and grading a class."""
