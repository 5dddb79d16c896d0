"""The tables. Times are seconds since 1970 in UTC.

Work that is owed is a nullable time, such as `Match.deliver_at`; `owed` lists them all. Each is
indexed where it is set, and null when nothing is owed.
"""

import math
from enum import StrEnum
from typing import Annotated, Any, ClassVar

from sqlalchemy import JSON, BigInteger, Double, Enum, ForeignKey, Index, MetaData, Text, text
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

Snowflake = Annotated[int, mapped_column(BigInteger, autoincrement=False)]
Id = Annotated[int, mapped_column(primary_key=True)]
UNTIL_ROUND_CLOSES = math.inf
"""The `sealed_until` of a contest whose seed the rest of a tournament's round shares."""


class Status(StrEnum):
    INVITED = "invited"
    LIVE = "live"
    FINISHED = "finished"
    VOID = "void"
    """Ended with no result: declined, expired or aborted."""


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map: ClassVar = {
        float: Double,
        str: Text,
        list[Any]: JSON,
        dict[str, Any]: JSON(none_as_null=True),
        Status: Enum(Status, native_enum=False, length=16),
    }


_OPEN = text("ended_at IS NULL")


def where_set(column: str) -> Index:
    is_set = text(f"{column} IS NOT NULL")
    return Index(None, column, sqlite_where=is_set, postgresql_where=is_set)


class Server(Base):
    __tablename__ = "servers"
    __table_args__ = (where_set("announce_at"), where_set("crown_at"))

    id: Mapped[Snowflake] = mapped_column(primary_key=True)
    settings: Mapped[dict[str, Any]]
    announce_at: Mapped[float | None]
    crown_at: Mapped[float | None]


class Member(Base):
    """A person in one server. Erasure deletes this row, and the foreign keys do the rest."""

    __tablename__ = "members"
    __table_args__ = (Index(None, "user_id", "server_id", unique=True),)

    id: Mapped[Id]
    server_id: Mapped[Snowflake]
    user_id: Mapped[Snowflake]
    name: Mapped[str]
    last_game: Mapped[str | None]
    confirms_moves: Mapped[bool] = mapped_column(default=False)


class OptOut(Base):
    """A person whose games, in every server, are kept out of training."""

    __tablename__ = "opt_outs"

    user_id: Mapped[Snowflake] = mapped_column(primary_key=True)


class Match(Base):
    """A challenge is a match that has not begun."""

    __tablename__ = "matches"
    __table_args__ = (
        Index(None, "server_id", "game"),
        where_set("deliver_at"),
        where_set("expires_at"),
        where_set("daily_id"),
        where_set("sealed_until"),
        where_set("tournament_id"),
        Index("ix_matches_open", "server_id", sqlite_where=_OPEN, postgresql_where=_OPEN),
    )

    id: Mapped[Id]
    server_id: Mapped[Snowflake]
    game: Mapped[str]
    rules_version: Mapped[int]
    start: Mapped[str | None]
    start_was_chosen: Mapped[bool] = mapped_column(default=False)
    status: Mapped[Status]
    rated: Mapped[bool]
    clock_seconds: Mapped[int]
    clock_increment: Mapped[int | None]
    """Null when `clock_seconds` is for each move."""
    host_seat: Mapped[int]
    side_was_chosen: Mapped[bool]
    """If not, a challenge keeps the sides secret, or a host could withdraw until they suited."""
    created_at: Mapped[float]
    daily_id: Mapped[int | None] = mapped_column(ForeignKey("dailies.id"))
    sealed_until: Mapped[float | None]
    """Others may still play this seed until then, so it and the moves stay secret."""
    tournament_id: Mapped[int | None]
    billing: Mapped[str | None]
    """The tournament's name and the round, repeated so that a board needs no second query."""

    plies: Mapped[int] = mapped_column(default=0)
    snapshot: Mapped[bytes | None]
    """A cache of the state. Without it the moves are replayed."""
    position_key: Mapped[str | None]
    draw_offer_seat: Mapped[int | None]
    takeback_offer_seat: Mapped[int | None]
    expires_at: Mapped[float | None]

    ended_at: Mapped[float | None]
    winner: Mapped[int | None]
    reason: Mapped[str | None]
    rating_note: Mapped[str | None]
    line_hash: Mapped[str | None]
    rematch_id: Mapped[int | None] = mapped_column(ForeignKey("matches.id"))

    channel_id: Mapped[Snowflake]
    message_id: Mapped[int | None] = mapped_column(BigInteger)
    version: Mapped[int] = mapped_column(default=0)
    """Rises with every change that the message should show."""
    deliver_at: Mapped[float | None]
    delivery_failures: Mapped[int] = mapped_column(default=0)

    seats: Mapped[list[Seat]] = relationship(lazy="joined", order_by="Seat.number", innerjoin=True)

    @property
    def has_stakes(self) -> bool:
        return self.rated or self.tournament_id is not None

    @property
    def is_hushed(self) -> bool:
        """Whether even its scores are secret."""
        return self.sealed_until == UNTIL_ROUND_CLOSES


class Seat(Base):
    """With neither member nor agent, a seat is open in a challenge and erased anywhere else."""

    __tablename__ = "seats"
    __table_args__ = (
        Index(None, "member_id", "match_id"),
        Index(None, "member_id", "ended_at"),
        where_set("deadline"),
        where_set("think_at"),
        where_set("ping_at"),
        where_set("show_by"),
        where_set("bar_id"),
    )

    match_id: Mapped[int] = mapped_column(ForeignKey("matches.id"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    member_id: Mapped[int | None] = mapped_column(ForeignKey("members.id", ondelete="SET NULL"))
    agent: Mapped[str | None]
    model_version: Mapped[int | None]
    """A learner plays the whole match with the version that it began with."""

    revision: Mapped[int] = mapped_column(default=0)
    due: Mapped[bool] = mapped_column(default=False)
    remaining: Mapped[float]
    """Seconds on the clock when it last stopped."""
    deadline: Mapped[float | None]
    think_at: Mapped[float | None]
    awaited: Mapped[bool] = mapped_column(default=False, server_default="0")
    """A member who has yet to move in a tournament game. At `show_by`, they forfeit it."""
    show_by: Mapped[float | None]
    withheld: Mapped[bool] = mapped_column(default=False)
    newcomer: Mapped[bool] = mapped_column(default=False)
    """The member had never finished this game before."""
    seen_at: Mapped[float | None]
    ping_at: Mapped[float | None]
    ping_message_id: Mapped[int | None] = mapped_column(BigInteger)

    rating: Mapped[int | None]
    provisional: Mapped[bool] = mapped_column(default=False)
    rating_change: Mapped[int | None]
    points: Mapped[float | None]
    score: Mapped[int | None]
    """With `steps`, set when a solo run is over."""
    steps: Mapped[int | None]
    ended_at: Mapped[float | None]
    """The match's, repeated so that one index finds a member's open or recent games."""
    gave_episode: Mapped[bool] = mapped_column(default=False)
    bar_id: Mapped[int | None]
    """Set while its member is barred. It outlasts their erasure, so that refunds can be undone."""

    member: Mapped[Member | None] = relationship(lazy="joined")


class Move(Base):
    __tablename__ = "moves"

    match_id: Mapped[int] = mapped_column(ForeignKey("matches.id"), primary_key=True)
    ply: Mapped[int] = mapped_column(primary_key=True)
    seat: Mapped[int]
    code: Mapped[str]
    notation: Mapped[str]
    at: Mapped[float]
    reasons: Mapped[dict[str, Any] | None]
    """An agent's score and line, or its Q-values."""


class Review(Base):
    """Full-strength minimax's opinion of a finished match. Deleted, it is worked out again."""

    __tablename__ = "reviews"

    match_id: Mapped[int] = mapped_column(ForeignKey("matches.id"), primary_key=True)
    assessments: Mapped[list[Any]]
    """One for each move."""


class Standing(Base):
    """A member's present rating at one game: the sum of their ledger rows and adjustments."""

    __tablename__ = "standings"
    __table_args__ = (Index(None, "server_id", "game", "rating", "member_id"),)

    member_id: Mapped[int] = mapped_column(
        ForeignKey("members.id", ondelete="CASCADE"), primary_key=True
    )
    game: Mapped[str] = mapped_column(primary_key=True)
    server_id: Mapped[Snowflake]
    rating: Mapped[float]
    deviation: Mapped[float]
    volatility: Mapped[float]
    games: Mapped[int]
    updated_at: Mapped[float]

    member: Mapped[Member] = relationship(lazy="joined", innerjoin=True)


class RatingChange(Base):
    __tablename__ = "rating_changes"
    __table_args__ = (
        Index(None, "member_id", "game", "at"),
        Index(None, "match_id", "seat", unique=True),
    )

    id: Mapped[Id]
    member_id: Mapped[int] = mapped_column(ForeignKey("members.id", ondelete="CASCADE"))
    game: Mapped[str]
    match_id: Mapped[int] = mapped_column(ForeignKey("matches.id"))
    seat: Mapped[int]
    at: Mapped[float]
    before: Mapped[float]
    after: Mapped[float]
    deviation: Mapped[float]
    volatility: Mapped[float]


class Daily(Base):
    __tablename__ = "dailies"
    __table_args__ = (Index(None, "server_id", "day", "game", unique=True),)

    id: Mapped[Id]
    server_id: Mapped[Snowflake]
    day: Mapped[int]
    """The date's ordinal, in the server's time zone."""
    game: Mapped[str]
    start: Mapped[str]
    closes_at: Mapped[float]
    erased: Mapped[list[Any]] = mapped_column(default=list)
    """Hashes of those who erased themselves after an attempt, so that they get no second one."""


class HighScore(Base):
    __tablename__ = "high_scores"
    __table_args__ = (Index(None, "server_id", "game", "week", "score"),)

    member_id: Mapped[int] = mapped_column(
        ForeignKey("members.id", ondelete="CASCADE"), primary_key=True
    )
    game: Mapped[str] = mapped_column(primary_key=True)
    week: Mapped[int] = mapped_column(primary_key=True)
    """Its Monday's ordinal, or 0 for all time."""
    server_id: Mapped[Snowflake]
    score: Mapped[int]
    steps: Mapped[int]


class Episode(Base):
    """A finished match for training. It names no member, server, match or time."""

    __tablename__ = "episodes"
    __table_args__ = (Index(None, "game", "id"), {"sqlite_autoincrement": True})

    id: Mapped[Id]
    game: Mapped[str]
    rules_version: Mapped[int]
    start: Mapped[str | None]
    actions: Mapped[list[Any]]
    """Pairs of seat and move."""
    people: Mapped[list[Any]]
    """For each seat, whether a person played it."""
    winner: Mapped[int | None]
    reason: Mapped[str]


class Heartbeat(Base):
    __tablename__ = "heartbeats"

    shard: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    at: Mapped[float]


class Fact(Base):
    """Something small that the installation remembers between runs."""

    __tablename__ = "facts"

    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]
