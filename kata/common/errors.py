"""The two errors that end a command with a message in place of a traceback."""


class BadInput(Exception):
    """A wrong call or an unusable file. The message is for the user, in Polish."""


class Fault(Exception):
    """The tool could not do its work, through no fault of the student's. The message is in Polish."""
