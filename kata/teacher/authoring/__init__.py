"""What an author runs: `kata nowe`, and `kata zbadaj`, whose quick part also guards each hand-out."""
