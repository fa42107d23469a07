"""The record in a results folder: our journal, and the teacher's `reczne.csv`. All else there is an export."""
