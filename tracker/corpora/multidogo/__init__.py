"""MultiDoGO: the customers' side of chats with human agents, with a label a word."""

from tracker.corpora.multidogo.reading import read_multidogo

__all__ = ["read_multidogo"]
