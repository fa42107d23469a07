"""What any program needs: errors, safe text, decoding and replacing a file."""
