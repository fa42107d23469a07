"""What a failed step leaves behind: pictures of its values, its exception at the student's line, and its cause."""
