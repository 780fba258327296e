"""HWU64: requests that crowd workers wrote for a home assistant, with spans and intents."""

from tracker.corpora.hwu.reading import read_hwu

__all__ = ["read_hwu"]
