"""The files that every stage handles: a folder's, the course's own, and spreadsheets."""
