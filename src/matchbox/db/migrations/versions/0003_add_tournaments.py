"""Add tournaments, bars, rating adjustments and reviews."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "bars",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("server_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("user_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_bars")),
    )
    with op.batch_alter_table("bars", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_bars_server_id_user_id"), ["server_id", "user_id"], unique=True
        )

    op.create_table(
        "reviews",
        sa.Column("match_id", sa.Integer(), nullable=False),
        sa.Column("assessments", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["match_id"], ["matches.id"], name=op.f("fk_reviews_match_id")),
        sa.PrimaryKeyConstraint("match_id", name=op.f("pk_reviews")),
    )
    op.create_table(
        "crowns",
        sa.Column("server_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("user_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("role_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.PrimaryKeyConstraint("server_id", "user_id", "role_id", name=op.f("pk_crowns")),
    )
    op.create_table(
        "tournaments",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("server_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("game", sa.Text(), nullable=False),
        sa.Column("rules", sa.JSON(none_as_null=True), nullable=False),
        sa.Column(
            "stage",
            sa.Enum(
                "DRAFT",
                "OPEN",
                "CHECK_IN",
                "RUNNING",
                "FINISHED",
                "CANCELLED",
                name="stage",
                native_enum=False,
                length=16,
            ),
            nullable=False,
        ),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("starts_at", sa.Double(), nullable=False),
        sa.Column("planned_at", sa.Double(), nullable=False),
        sa.Column("format", sa.Text(), nullable=True),
        sa.Column("rounds", sa.Integer(), nullable=False),
        sa.Column("closes_at", sa.Double(), nullable=True),
        sa.Column("paused_at", sa.Double(), nullable=True),
        sa.Column("ended_at", sa.Double(), nullable=True),
        sa.Column("season", sa.Text(), nullable=True),
        sa.Column("note", sa.Text(), nullable=True),
        sa.Column("wake_at", sa.Double(), nullable=True),
        sa.Column("erased", sa.JSON(), nullable=False),
        sa.Column("channel_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("message_id", sa.BigInteger(), nullable=True),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("deliver_at", sa.Double(), nullable=True),
        sa.Column("announced", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_tournaments")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("tournaments", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_tournaments_deliver_at"),
            ["deliver_at"],
            unique=False,
            sqlite_where=sa.text("deliver_at IS NOT NULL"),
            postgresql_where=sa.text("deliver_at IS NOT NULL"),
        )
        batch_op.create_index(
            batch_op.f("ix_tournaments_server_id_stage_ended_at"),
            ["server_id", "stage", "ended_at"],
            unique=False,
        )
        batch_op.create_index(
            batch_op.f("ix_tournaments_wake_at"),
            ["wake_at"],
            unique=False,
            sqlite_where=sa.text("wake_at IS NOT NULL"),
            postgresql_where=sa.text("wake_at IS NOT NULL"),
        )

    op.create_table(
        "entries",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("tournament_id", sa.Integer(), nullable=False),
        sa.Column("member_id", sa.Integer(), nullable=True),
        sa.Column("agent", sa.Text(), nullable=True),
        sa.Column("model_version", sa.Integer(), nullable=True),
        sa.Column("rating", sa.Integer(), nullable=False),
        sa.Column(
            "presence",
            sa.Enum(
                "EXPECTED",
                "PRESENT",
                "AWAY",
                "NO_SHOW",
                "REMOVED",
                name="presence",
                native_enum=False,
                length=16,
            ),
            nullable=False,
        ),
        sa.Column("bar_id", sa.Integer(), nullable=True),
        sa.Column("place", sa.Integer(), nullable=True),
        sa.Column("prize_place", sa.Integer(), nullable=True),
        sa.Column("season_points", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(
            ["member_id"], ["members.id"], name=op.f("fk_entries_member_id"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["tournament_id"], ["tournaments.id"], name=op.f("fk_entries_tournament_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_entries")),
    )
    with op.batch_alter_table("entries", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_entries_member_id_tournament_id"),
            ["member_id", "tournament_id"],
            unique=True,
        )
        batch_op.create_index(
            batch_op.f("ix_entries_tournament_id"), ["tournament_id"], unique=False
        )

    op.create_table(
        "pairings",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("tournament_id", sa.Integer(), nullable=False),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("leg", sa.Integer(), nullable=False),
        sa.Column("first_id", sa.Integer(), nullable=False),
        sa.Column("second_id", sa.Integer(), nullable=True),
        sa.Column("match_id", sa.Integer(), nullable=True),
        sa.Column("first_points", sa.Double(), nullable=True),
        sa.Column("second_points", sa.Double(), nullable=True),
        sa.Column("played", sa.Boolean(), nullable=False),
        sa.Column("ended_at", sa.Double(), nullable=True),
        sa.Column("ratings", sa.JSON(none_as_null=True), nullable=True),
        sa.ForeignKeyConstraint(["first_id"], ["entries.id"], name=op.f("fk_pairings_first_id")),
        sa.ForeignKeyConstraint(["match_id"], ["matches.id"], name=op.f("fk_pairings_match_id")),
        sa.ForeignKeyConstraint(["second_id"], ["entries.id"], name=op.f("fk_pairings_second_id")),
        sa.ForeignKeyConstraint(
            ["tournament_id"], ["tournaments.id"], name=op.f("fk_pairings_tournament_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_pairings")),
    )
    with op.batch_alter_table("pairings", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_pairings_match_id"), ["match_id"], unique=True)
        batch_op.create_index(
            batch_op.f("ix_pairings_tournament_id"), ["tournament_id"], unique=False
        )

    op.create_table(
        "rating_adjustments",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("member_id", sa.Integer(), nullable=False),
        sa.Column("match_id", sa.Integer(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("amount", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["match_id"], ["matches.id"], name=op.f("fk_rating_adjustments_match_id")
        ),
        sa.ForeignKeyConstraint(
            ["member_id"],
            ["members.id"],
            name=op.f("fk_rating_adjustments_member_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_rating_adjustments")),
    )
    with op.batch_alter_table("rating_adjustments", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_rating_adjustments_member_id_match_id"),
            ["member_id", "match_id"],
            unique=False,
        )

    with op.batch_alter_table("audit_log", schema=None) as batch_op:
        batch_op.add_column(sa.Column("subject_id", sa.BigInteger(), nullable=True))

    with op.batch_alter_table("matches", schema=None) as batch_op:
        batch_op.add_column(sa.Column("tournament_id", sa.Integer(), nullable=True))
        batch_op.add_column(sa.Column("billing", sa.Text(), nullable=True))
        is_open = sa.text("ended_at IS NULL")
        batch_op.create_index(
            "ix_matches_open", ["server_id"], sqlite_where=is_open, postgresql_where=is_open
        )
        batch_op.create_index(
            batch_op.f("ix_matches_tournament_id"),
            ["tournament_id"],
            unique=False,
            sqlite_where=sa.text("tournament_id IS NOT NULL"),
            postgresql_where=sa.text("tournament_id IS NOT NULL"),
        )

    with op.batch_alter_table("seats", schema=None) as batch_op:
        batch_op.add_column(sa.Column("awaited", sa.Boolean(), server_default="0", nullable=False))
        batch_op.add_column(sa.Column("show_by", sa.Double(), nullable=True))
        batch_op.add_column(sa.Column("bar_id", sa.Integer(), nullable=True))
        batch_op.create_index(
            batch_op.f("ix_seats_bar_id"),
            ["bar_id"],
            unique=False,
            sqlite_where=sa.text("bar_id IS NOT NULL"),
            postgresql_where=sa.text("bar_id IS NOT NULL"),
        )
        batch_op.create_index(
            batch_op.f("ix_seats_show_by"),
            ["show_by"],
            unique=False,
            sqlite_where=sa.text("show_by IS NOT NULL"),
            postgresql_where=sa.text("show_by IS NOT NULL"),
        )

    with op.batch_alter_table("servers", schema=None) as batch_op:
        batch_op.add_column(sa.Column("crown_at", sa.Double(), nullable=True))
        batch_op.create_index(
            batch_op.f("ix_servers_crown_at"),
            ["crown_at"],
            unique=False,
            sqlite_where=sa.text("crown_at IS NOT NULL"),
            postgresql_where=sa.text("crown_at IS NOT NULL"),
        )
