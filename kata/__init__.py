"""The engine of the kata. docs/maintaining.md has the map."""
