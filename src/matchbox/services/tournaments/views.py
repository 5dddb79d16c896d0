"""All that it takes to show a tournament."""

from dataclasses import dataclass, field, replace

from matchbox.agents.roster import agent_label
from matchbox.competition import formats
from matchbox.competition.formats import knockout
from matchbox.competition.formats.knockout import Tie as Tie
from matchbox.competition.sheet import Bout as Bout
from matchbox.competition.sheet import Line as Line
from matchbox.competition.sheet import Tiebreak as Tiebreak
from matchbox.db.tournament_models import Entry
from matchbox.db.tournament_models import Presence as Presence
from matchbox.db.tournament_models import Stage as Stage
from matchbox.games.base import Game
from matchbox.services.core import Core
from matchbox.services.tournaments.boards import round_name
from matchbox.services.tournaments.creating import check_in_opens
from matchbox.services.tournaments.entering import takes_newcomers
from matchbox.services.tournaments.hall import Hall, visiting
from matchbox.services.tournaments.rules import Format, Rules
from matchbox.services.views import ERASED


@dataclass(frozen=True)
class Entrant:
    name: str
    user_id: int | None
    is_agent: bool
    rating: int
    presence: Presence
    barred: bool
    prize_place: int | None
    season_points: int | None

    @classmethod
    def of(cls, entry: Entry) -> Entrant:
        member, agent = entry.member, entry.agent and agent_label(entry.agent, entry.model_version)
        return cls(
            name=agent or (member.name if member else ERASED),
            user_id=member.user_id if member else None,
            is_agent=bool(agent),
            rating=entry.rating,
            presence=entry.presence,
            barred=entry.bar_id is not None,
            prize_place=entry.prize_place,
            season_points=entry.season_points,
        )


@dataclass(frozen=True)
class Overview:
    id: int
    server_id: int
    game: Game
    rules: Rules
    stage: Stage
    format: Format | None
    rounds: int
    starts_at: float
    check_in_at: float | None
    closes_at: float | None
    paused: bool
    closing: bool
    takes_newcomers: bool
    note: str | None
    entrants: dict[int, Entrant]
    """By the ids that bouts, lines and ties use, the top seed first."""
    channel_id: int
    message_id: int | None
    version: int
    announced: str
    bouts: tuple[Bout, ...] = ()
    lines: list[Line] = field(default_factory=list)
    bracket: list[list[Tie]] = field(default_factory=list)

    @property
    def round(self) -> int:
        return self.bouts[-1].round if self.bouts else 0

    def round_name(self, round: int) -> str:
        return round_name(self.format, round, self.rounds)

    @property
    def milestone(self) -> str:
        """The latest thing that the channel should have been told of, if any."""
        if self.stage is Stage.RUNNING and self.bouts:
            return "round 1" if self.format is Format.ARENA else f"round {self.round}"
        if self.stage is Stage.CHECK_IN and self.with_presence(Presence.EXPECTED):
            return "check-in"
        return "end" if self.stage in (Stage.FINISHED, Stage.CANCELLED) else self.announced

    def with_presence(self, *wanted: Presence) -> list[Entrant]:
        return [each for each in self.entrants.values() if each.presence in wanted]

    def line_of(self, user_id: int) -> Line | None:
        return next((n for n in self.lines if self.entrants[n.entrant].user_id == user_id), None)


async def look(core: Core, server_id: int, tournament_id: int) -> Overview:
    async with visiting(core, server_id, tournament_id) as hall:
        overview = _overview(hall)
    if not hall.pairings:
        return overview
    sheet = hall.sheet()
    lines = await core.calculate(server_id, formats.standings, sheet)
    bracket = knockout.bracket(sheet) if sheet.format is Format.KNOCKOUT else []
    return replace(overview, bouts=sheet.bouts, lines=lines, bracket=bracket)


async def sign_up(core: Core, server_id: int, tournament_id: int) -> Overview | None:
    """Like `look`, but only before the start, so it is always quick."""
    async with visiting(core, server_id, tournament_id) as hall:
        return _overview(hall) if hall.is_signing_up else None


def _overview(hall: Hall) -> Overview:
    tournament, rules = hall.tournament, hall.rules
    return Overview(
        id=tournament.id,
        server_id=tournament.server_id,
        game=hall.game,
        rules=rules,
        stage=tournament.stage,
        format=Format(tournament.format) if tournament.format else rules.format,
        rounds=tournament.rounds or rules.rounds or 0,
        starts_at=tournament.starts_at,
        check_in_at=check_in_opens(hall),
        closes_at=tournament.closes_at,
        paused=tournament.paused_at is not None,
        closing=hall.is_closing,
        takes_newcomers=takes_newcomers(hall),
        note=tournament.note,
        entrants={entry.id: Entrant.of(entry) for entry in hall.seeded},
        channel_id=tournament.channel_id,
        message_id=tournament.message_id,
        version=tournament.version,
        announced=tournament.announced,
    )
