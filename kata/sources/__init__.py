"""What a student's files hold, told from their text alone: none of the code runs here."""
