"""Alembic runs this file, on the connection and in the transaction that `Database` gives it."""

from alembic import context

from matchbox.db.training_models import Base  # By way of the last tables to be defined on it.

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=Base.metadata,
    render_as_batch=True,
)
context.run_migrations()
