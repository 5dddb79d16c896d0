"""The episodes that matches have left for training."""

from collections.abc import Sequence

from sqlalchemy import select

from matchbox.db.database import Tx
from matchbox.db.models import Episode


async def latest(tx: Tx, game: str, rules_version: int, most: int) -> Sequence[Episode]:
    """The newest first."""
    query = select(Episode).where(Episode.game == game, Episode.rules_version == rules_version)
    return (await tx.scalars(query.order_by(Episode.id.desc()).limit(most))).all()
