"""Alembic's entry point. The store calls it with a connection that is already in a transaction."""

from alembic import context

from ontology_store.sql import tables

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=tables.metadata,
    version_table=tables.store_version.name,
    render_as_batch=True,
)
with context.begin_transaction():
    context.run_migrations()
