"""The values that services take from the bot and give to it."""

from dataclasses import dataclass

from matchbox.agents.roster import agent_label
from matchbox.db.models import Match, Seat
from matchbox.db.models import Status as Status
from matchbox.games import GAMES
from matchbox.games.base import Game, Outcome, State
from matchbox.services.clocks import TimeControl

ERASED = "Erased member"


@dataclass(frozen=True)
class Person:
    """Whoever is acting, as Discord identified them."""

    server_id: int
    user_id: int
    name: str


@dataclass(frozen=True)
class Player:
    """A seat and whoever is in it."""

    seat: int
    name: str
    user_id: int | None
    is_agent: bool
    revision: int
    due: bool
    remaining: float
    deadline: float | None
    withheld: bool
    rating: int | None
    provisional: bool
    rating_change: int | None
    newcomer: bool
    score: int | None
    """In a contest, once the whole match is over and any round of a tournament has closed."""
    awaited: bool
    show_by: float | None

    @classmethod
    def of(cls, seat: Seat, match: Match) -> Player:
        member, status = seat.member, match.status
        vacant = "Anyone" if status is Status.INVITED else ERASED
        agent = seat.agent and agent_label(seat.agent, seat.model_version)
        return cls(
            seat=seat.number,
            name=agent or (member.name if member else vacant),
            user_id=member.user_id if member else None,
            is_agent=bool(seat.agent),
            revision=seat.revision,
            due=seat.due,
            remaining=seat.remaining,
            deadline=seat.deadline,
            withheld=seat.withheld,
            rating=seat.rating,
            provisional=seat.provisional,
            rating_change=seat.rating_change,
            newcomer=seat.newcomer,
            score=None if status is Status.LIVE or match.is_hushed else seat.score,
            awaited=seat.awaited,
            show_by=seat.show_by,
        )


@dataclass(frozen=True)
class Summary:
    """A match without its position."""

    id: int
    server_id: int
    game: Game
    status: Status
    rated: bool
    clock: TimeControl
    start: str | None
    start_was_chosen: bool
    is_daily: bool
    """A daily has one seat and no public message."""
    tournament_id: int | None
    billing: str | None
    is_hushed: bool
    players: tuple[Player, ...]
    host_seat: int
    side_was_chosen: bool
    plies: int
    outcome: Outcome | None
    void_reason: str | None
    rating_note: str | None
    draw_offer_seat: int | None
    takeback_offer_seat: int | None
    created_at: float
    expires_at: float | None
    ended_at: float | None
    channel_id: int
    message_id: int | None
    version: int

    @classmethod
    def of(cls, match: Match) -> Summary:
        finished, reason = match.status is Status.FINISHED, match.reason or ""
        if match.is_hushed and all(seat.score is not None for seat in match.seats):
            reason = "scores that are shown when the round closes"
        return cls(
            id=match.id,
            server_id=match.server_id,
            game=GAMES[match.game],
            status=match.status,
            rated=match.rated,
            clock=TimeControl.of(match),
            start=match.start,
            start_was_chosen=match.start_was_chosen,
            is_daily=match.daily_id is not None,
            tournament_id=match.tournament_id,
            billing=match.billing,
            is_hushed=match.is_hushed,
            players=tuple(Player.of(seat, match) for seat in match.seats),
            host_seat=match.host_seat,
            side_was_chosen=match.side_was_chosen,
            plies=match.plies,
            outcome=Outcome(match.winner, reason) if finished else None,
            void_reason=None if finished else match.reason,
            rating_note=match.rating_note,
            draw_offer_seat=match.draw_offer_seat,
            takeback_offer_seat=match.takeback_offer_seat,
            created_at=match.created_at,
            expires_at=match.expires_at,
            ended_at=match.ended_at,
            channel_id=match.channel_id,
            message_id=match.message_id,
            version=match.version,
        )

    @property
    def has_message(self) -> bool:
        """Nobody needs to see a daily's board, or that of two agents."""
        return not (self.is_daily or all(player.is_agent for player in self.players))

    @property
    def has_agent(self) -> bool:
        return any(player.is_agent for player in self.players)

    @property
    def agent_is_due(self) -> bool:
        return any(player.is_agent and player.due for player in self.players)

    def player(self, user_id: int) -> Player | None:
        return next((player for player in self.players if player.user_id == user_id), None)

    def opponent(self, user_id: int) -> Player:
        return next(player for player in self.players if player.user_id != user_id)


@dataclass(frozen=True)
class View:
    """All that it takes to draw a match, as it stood at `now`."""

    match: Summary
    state: State
    recent: tuple[str, ...]
    """The latest moves, in notation."""
    aborters: tuple[int, ...]
    """The seats that may still call the match off."""
    now: float

    def may_abort(self, user_id: int) -> bool:
        player = self.match.player(user_id)
        return player is not None and player.seat in self.aborters
