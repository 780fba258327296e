"""Edits: each is worked out on a draft, checked as a whole, and only then published."""
