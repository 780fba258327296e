"""The project's own text format for labelled dialogues, described in data/written/FORMAT.md."""

from tracker.corpora.written.files import read_written

__all__ = ["read_written"]
