"""Long value lists, searched without being scanned or loaded.

A segment is a folder of memory-mapped files that holds one version of a list. The edits since then are laid
over it in memory. A shelf keeps one list's segments, and builds a new one when those edits grow many.
"""
