"""Which versions of a work a git repository holds, and when each was handed in. git itself never runs here."""
