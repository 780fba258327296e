"""The page at `/`, for trying dialogues, editing the ontology and writing tests."""
