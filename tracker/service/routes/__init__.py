"""A file for each group of routes. A route only hands its work to a lane, and answers."""
