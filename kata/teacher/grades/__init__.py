"""From scores and marks to each person's grade."""
