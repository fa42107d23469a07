"""The lists of people: reading them as their systems export them, and finding each person's work."""
