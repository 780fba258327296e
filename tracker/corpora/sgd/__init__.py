"""The Schema-Guided Dialogue corpus. Each service is a domain."""

from tracker.corpora.sgd.dialogues import read_sgd

__all__ = ["read_sgd"]
