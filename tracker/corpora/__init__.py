"""Readers that turn labelled corpora, each in its own layout, into one `Corpus`."""

from tracker.corpora.formats import FORMATS, SPLITS, read_corpus

__all__ = ["FORMATS", "SPLITS", "read_corpus"]
