"""Alembic runs this file, on the connection and in the transaction that `Database` gives it."""

from alembic import context

from matchbox.db import tournament_models, training_models  # noqa: F401  They define tables.
from matchbox.db.models import Base

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=Base.metadata,
    render_as_batch=True,
)
context.run_migrations()
