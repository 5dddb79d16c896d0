"""The tables of retraining. Models and jobs are written under the `TRAINING` lock."""

from enum import StrEnum, auto
from typing import Any

from sqlalchemy import BigInteger, Enum, ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from matchbox.db.models import Base, Id, Snowflake, where_set


class Verdict(StrEnum):
    PROMOTED = auto()
    REJECTED = auto()
    UNDECIDED = auto()
    DROPPED = auto()
    """Undecided for the last time."""
    FAILED = auto()
    CANCELLED = auto()


class Blob(Base):
    """A model or a checkpoint. Kept apart, so that the rows about it stay cheap to change."""

    __tablename__ = "blobs"

    name: Mapped[str] = mapped_column(primary_key=True)
    data: Mapped[bytes]


class ModelVersion(Base):
    __tablename__ = "model_versions"

    game: Mapped[str] = mapped_column(primary_key=True)
    learner: Mapped[str] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    parent: Mapped[int | None]
    """Null for a starter model."""
    encoder: Mapped[int]
    digest: Mapped[str]
    rating: Mapped[int]
    created_at: Mapped[float]
    kept: Mapped[bool] = mapped_column(default=True)
    """Its blob has not been pruned."""

    @property
    def blob(self) -> str:
        return f"model/{self.game}/{self.learner}/{self.number}"


class Lineage(Base):
    """One learner at one game: the version that plays, and the candidate that trains on."""

    __tablename__ = "lineages"

    game: Mapped[str] = mapped_column(primary_key=True)
    learner: Mapped[str] = mapped_column(primary_key=True)
    champion: Mapped[int]
    starter_digest: Mapped[str]
    """Of the starter model last seen, to tell when a release brings another."""
    pinned: Mapped[bool] = mapped_column(default=False)
    tries: Mapped[int] = mapped_column(default=0)
    """The gates that have left the candidate undecided. With none there is no candidate."""
    seen_episode: Mapped[int] = mapped_column(default=0)
    """Those after this one have not been trained on."""

    trained_at: Mapped[float] = mapped_column(default=0)

    @property
    def candidate_blob(self) -> str:
        return f"candidate/{self.game}/{self.learner}"


class Worker(Base):
    """A worker of any version must be able to write here, so no migration may need more of it."""

    __tablename__ = "workers"
    __table_args__ = (Index(None, "key", unique=True),)

    id: Mapped[Id]
    key: Mapped[str]
    version: Mapped[str]
    device: Mapped[str]
    has_gpu: Mapped[bool]
    seen_at: Mapped[float]
    """By the database's clock, since machines disagree."""
    stopped: Mapped[bool] = mapped_column(default=False)


class Job(Base):
    """One run: training, the gate, and a verdict."""

    __tablename__ = "jobs"
    __table_args__ = (Index(None, "ended_at"), Index(None, "game", "learner", "ended_at"))

    id: Mapped[Id]
    game: Mapped[str]
    learner: Mapped[str]
    night: Mapped[int | None]
    """The date's ordinal. Null if an admin asked for it."""
    seconds: Mapped[float]
    seed: Mapped[int]
    created_at: Mapped[float]

    ticket: Mapped[int] = mapped_column(default=0)
    """Rises each time that the job is queued. Only the holder of the latest may write to it."""
    queue: Mapped[str | None]
    worker_id: Mapped[int | None]
    device: Mapped[str | None]
    """Set once it has begun."""
    interruptions: Mapped[int] = mapped_column(default=0)

    progress: Mapped[float] = mapped_column(default=0)
    trained: Mapped[bool] = mapped_column(default=False)
    curve: Mapped[list[Any]] = mapped_column(default=list)
    measure: Mapped[str] = mapped_column(default="")
    last_episode: Mapped[int] = mapped_column(default=0)
    episodes: Mapped[int] = mapped_column(default=0)
    new_episodes: Mapped[int] = mapped_column(default=0)
    unplayable: Mapped[int] = mapped_column(default=0)
    gate: Mapped[dict[str, Any] | None]

    verdict: Mapped[Verdict | None] = mapped_column(Enum(Verdict, native_enum=False, length=16))
    trouble: Mapped[str | None]
    """What last went wrong, in words that any server's admins may read."""
    tries: Mapped[int] = mapped_column(default=0)
    version: Mapped[int | None]
    """The one that it made."""
    ended_at: Mapped[float | None]

    @property
    def blobs(self) -> tuple[str, str]:
        """Its best model so far, and its checkpoint."""
        return f"job/{self.id}/best", f"job/{self.id}/checkpoint"


class Bulletin(Base):
    """A message about a job in one server: a request, kept up to date, or an announcement."""

    __tablename__ = "bulletins"
    __table_args__ = (Index(None, "job_id"), where_set("deliver_at"))

    id: Mapped[Id]
    job_id: Mapped[int] = mapped_column(ForeignKey("jobs.id"))
    server_id: Mapped[Snowflake]
    is_request: Mapped[bool]
    withdrawn: Mapped[bool] = mapped_column(default=False)
    channel_id: Mapped[Snowflake]
    message_id: Mapped[int | None] = mapped_column(BigInteger)
    shown: Mapped[str] = mapped_column(default="")
    deliver_at: Mapped[float | None]


class AuditEntry(Base):
    __tablename__ = "audit_log"
    __table_args__ = (Index(None, "server_id", "id"), where_set("user_id"))

    id: Mapped[Id]
    at: Mapped[float]
    server_id: Mapped[Snowflake]
    """`INSTALLATION` for what touches every server."""
    user_id: Mapped[int | None] = mapped_column(BigInteger)
    """Null for the bot itself, or for someone who has been erased."""
    text: Mapped[str]
    subject_id: Mapped[int | None] = mapped_column(BigInteger)
    """Whom it was done to, for `{member}` in the text."""
