"""All that only a teacher runs, in folders that follow their day. Students never get it."""
