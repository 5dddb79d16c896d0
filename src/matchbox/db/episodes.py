"""The episodes that matches have left for training."""

from collections.abc import Sequence
from itertools import zip_longest

from sqlalchemy import func, select

from matchbox.db.database import Tx
from matchbox.db.models import Episode
from matchbox.db.training_models import Lineage

MOST = 2500
"""Of new episodes, and again of older ones, in one run."""


async def for_training(tx: Tx, game: str, rules_version: int, seen: int) -> Sequence[Episode]:
    """Those after `seen`, the newest first, taking turns with a random draw of the rest."""
    query = select(Episode).filter_by(game=game, rules_version=rules_version).limit(MOST)
    new = await tx.scalars(query.where(Episode.id > seen).order_by(Episode.id.desc()))
    older = await tx.scalars(query.where(Episode.id <= seen).order_by(func.random()))
    return [each for pair in zip_longest(new, older) for each in pair if each]


async def waiting(tx: Tx, learner: str) -> dict[str, int]:
    """For each game, how many this learner has yet to train on."""
    unseen = (Episode.game == Lineage.game) & (Episode.id > Lineage.seen_episode)
    count = select(func.count()).where(unseen).scalar_subquery()
    rows = await tx.execute(select(Lineage.game, count).where(Lineage.learner == learner))
    return {game: count for game, count in rows}  # noqa: C416


async def last_id(tx: Tx, game: str) -> int:
    return await tx.scalar(select(func.max(Episode.id)).filter_by(game=game)) or 0
