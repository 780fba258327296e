"""Other tools' files as ontologies. What has no counterpart here is left out with a note, not refused."""
