"""Training for joint LU-DST."""
