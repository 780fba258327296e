"""Ontologies and value lists as files. Nothing here imports SQLAlchemy or FAISS."""
