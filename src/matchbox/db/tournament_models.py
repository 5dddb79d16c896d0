"""The tables of tournaments, and of what admins do about results."""

from enum import StrEnum, auto
from typing import Any

from sqlalchemy import JSON, BigInteger, Enum, ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column, relationship

from matchbox.db.models import Base, Id, Member, Snowflake, where_set


class Stage(StrEnum):
    DRAFT = auto()
    """Its organiser has yet to confirm the start."""
    OPEN = auto()
    CHECK_IN = auto()
    RUNNING = auto()
    FINISHED = auto()
    CANCELLED = auto()


class Presence(StrEnum):
    EXPECTED = auto()
    """Joined, and still has to check in."""
    PRESENT = auto()
    AWAY = auto()
    NO_SHOW = auto()
    REMOVED = auto()


class Tournament(Base):
    __tablename__ = "tournaments"
    __table_args__ = (
        Index(None, "server_id", "stage", "ended_at"),
        where_set("wake_at"),
        where_set("deliver_at"),
        {"sqlite_autoincrement": True},  # An expired draft's button must find nothing.
    )

    id: Mapped[Id]
    server_id: Mapped[Snowflake]
    game: Mapped[str]
    rules: Mapped[dict[str, Any]]
    """What the organiser asked for, which a recurring tournament hands on."""
    stage: Mapped[Stage] = mapped_column(Enum(Stage, native_enum=False, length=16))
    created_at: Mapped[float]
    starts_at: Mapped[float]
    planned_at: Mapped[float]
    """The start as it was announced, before any delay or early start."""
    format: Mapped[str | None]
    """With `rounds`, settled at the start."""
    rounds: Mapped[int] = mapped_column(default=0)
    closes_at: Mapped[float | None]
    """When an arena stops pairing."""
    paused_at: Mapped[float | None]
    ended_at: Mapped[float | None]
    season: Mapped[str | None]
    note: Mapped[str | None]
    """Why it ended early."""
    wake_at: Mapped[float | None]
    erased: Mapped[list[Any]] = mapped_column(default=list)
    """Until it ends, hashes of erased or removed entrants, so that they cannot enter afresh."""

    channel_id: Mapped[Snowflake]
    message_id: Mapped[int | None] = mapped_column(BigInteger)
    version: Mapped[int] = mapped_column(default=0)
    deliver_at: Mapped[float | None]
    announced: Mapped[str] = mapped_column(default="")
    """The last milestone that the channel was told of."""


class Entry(Base):
    """With neither member nor agent, the entrant has been erased."""

    __tablename__ = "entries"
    __table_args__ = (
        Index(None, "tournament_id"),
        Index(None, "member_id", "tournament_id", unique=True),
    )

    id: Mapped[Id]
    tournament_id: Mapped[int] = mapped_column(ForeignKey("tournaments.id"))
    member_id: Mapped[int | None] = mapped_column(ForeignKey("members.id", ondelete="SET NULL"))
    agent: Mapped[str | None]
    model_version: Mapped[int | None]
    rating: Mapped[int]
    """At the start or at a late entry. It sets the seeding."""
    presence: Mapped[Presence] = mapped_column(Enum(Presence, native_enum=False, length=16))
    bar_id: Mapped[int | None]
    place: Mapped[int | None]
    prize_place: Mapped[int | None]
    """Among those who can win prizes."""
    season_points: Mapped[int | None]

    member: Mapped[Member | None] = relationship(lazy="joined")


class Pairing(Base):
    """A game of a tournament. A bye, or a forfeit by someone who had left, has no match."""

    __tablename__ = "pairings"
    __table_args__ = (Index(None, "tournament_id"), Index(None, "match_id", unique=True))

    id: Mapped[Id]
    tournament_id: Mapped[int] = mapped_column(ForeignKey("tournaments.id"))
    round: Mapped[int]
    leg: Mapped[int]
    first_id: Mapped[int] = mapped_column(ForeignKey("entries.id"))
    second_id: Mapped[int | None] = mapped_column(ForeignKey("entries.id"))
    match_id: Mapped[int | None] = mapped_column(ForeignKey("matches.id"))
    first_points: Mapped[float | None]
    second_points: Mapped[float | None]
    played: Mapped[bool]
    ended_at: Mapped[float | None]
    ratings: Mapped[list[Any] | None] = mapped_column(JSON(none_as_null=True))
    """Each seat's value, deviation and volatility before a rated game, and the points that it was
    rated on. A correction is worked out from these."""


class Adjustment(Base):
    """A ledger row that amends a match's rating change, after a correction or a bar."""

    __tablename__ = "rating_adjustments"
    __table_args__ = (Index(None, "member_id", "match_id"),)

    id: Mapped[Id]
    member_id: Mapped[int] = mapped_column(ForeignKey("members.id", ondelete="CASCADE"))
    match_id: Mapped[int] = mapped_column(ForeignKey("matches.id"))
    at: Mapped[float]
    amount: Mapped[float]


class Bar(Base):
    """It names a Discord id and not a member, so that erasure does not lift it."""

    __tablename__ = "bars"
    __table_args__ = (Index(None, "server_id", "user_id", unique=True),)

    id: Mapped[Id]
    server_id: Mapped[Snowflake]
    user_id: Mapped[Snowflake]
    at: Mapped[float]


class Crown(Base):
    """A champion's role that the bot has given, and will have to take back."""

    __tablename__ = "crowns"

    server_id: Mapped[Snowflake] = mapped_column(primary_key=True)
    user_id: Mapped[Snowflake] = mapped_column(primary_key=True)
    role_id: Mapped[Snowflake] = mapped_column(primary_key=True)
