"""Creating a tournament, and the next of a recurring one."""

from dataclasses import replace

from matchbox.db import tournaments
from matchbox.db.database import Tx
from matchbox.db.tournament_models import Entry, Presence, Stage, Tournament
from matchbox.errors import Refusal
from matchbox.games import find_game
from matchbox.services import lobby
from matchbox.services.champions import agent_ratings
from matchbox.services.clocks import DAY, HOUR, MINUTE
from matchbox.services.core import Core
from matchbox.services.servers import read_settings
from matchbox.services.table import HANDLER_SECONDS
from matchbox.services.tournaments.hall import Hall, holding
from matchbox.services.tournaments.rules import Rules, Wishes, settle
from matchbox.services.tournaments.times import Start, read_start
from matchbox.services.views import Person

CHECK_IN_SECONDS = 10 * MINUTE
MOST_ACTIVE = 10
DRAFT_SECONDS = HOUR
_NEXT_CARD_SECONDS = 3 * HOUR


async def create(
    core: Core, organiser: Person, channel_id: int, wishes: Wishes
) -> tuple[int, list[Start]]:
    """Its id and, if a start was typed, what that may mean. It is then a draft until `confirm`."""
    game = find_game(wishes.game) if wishes.game else await lobby.usual_game(core, organiser)
    rules = settle(wishes, game)
    async with core.db.write(organiser.server_id) as tx:
        settings, now = await read_settings(tx, organiser.server_id), core.clock()
        settings.require_channel((channel_id,))
        settings.require_game(game)
        await _require_room(tx, organiser.server_id)
        starts = read_start(rules.typed_start, now, settings.zone) if rules.typed_start else []
        hall = await _draft(tx, organiser.server_id, channel_id, game.name, rules, now)
        if not starts:
            await _open(hall, now + (DAY if rules.clock.is_slow else CHECK_IN_SECONDS))
            hall.log(organiser, "created {it}")
        return hall.tournament.id, starts


async def confirm(core: Core, organiser: Person, tournament_id: int, reading: int) -> None:
    """`reading` is which of the starts that `create` gave."""
    async with holding(core, organiser.server_id, tournament_id) as hall:
        draft, rules = hall.tournament, hall.rules
        if draft.stage is not Stage.DRAFT:
            raise Refusal("That tournament has already been created.")
        zone = (await read_settings(hall.tx, draft.server_id)).zone
        starts = read_start(rules.typed_start, draft.created_at, zone)
        if not 0 <= reading < len(starts) or starts[reading].at <= hall.now:
            raise Refusal("That time has passed. Create the tournament again.")
        await _require_room(hall.tx, draft.server_id)
        draft.rules = replace(rules, repeat=starts[reading].repeat).stored()
        await _open(hall, starts[reading].at)
        hall.log(organiser, "created {it}")


async def recur(hall: Hall) -> None:
    """Call once, as the sign-up ends. A series stops if its card could not be posted."""
    old, repeat = hall.tournament, hall.rules.repeat
    settings = await read_settings(hall.tx, old.server_id)
    if repeat and old.message_id and old.game in settings.games:
        new = await _draft(hall.tx, old.server_id, old.channel_id, old.game, hall.rules, hall.now)
        await _open(new, repeat.after(old.planned_at, hall.now, settings.zone))
        new.tournament.deliver_at = hall.now + _NEXT_CARD_SECONDS


async def release_next_card(hall: Hall) -> None:
    """As a tournament ends. Beside its first round, the next one's Join would catch stray taps."""
    for waiting in await tournaments.latest(hall.tx, hall.tournament.server_id, [Stage.OPEN]):
        is_next = (
            waiting.channel_id == hall.tournament.channel_id
            and Rules.of(waiting.rules) == hall.rules
        )
        if is_next and (waiting.deliver_at or 0) > hall.now + HANDLER_SECONDS:
            waiting.deliver_at = hall.now + HANDLER_SECONDS


def check_in_opens(hall: Hall) -> float | None:
    """A slow tournament has no check-in."""
    return None if hall.rules.clock.is_slow else hall.tournament.starts_at - CHECK_IN_SECONDS


async def _require_room(tx: Tx, server_id: int) -> None:
    if len(await tournaments.latest(tx, server_id, tournaments.ACTIVE)) >= MOST_ACTIVE:
        raise Refusal(f"A server can have {MOST_ACTIVE} tournaments at once. Cancel or end one.")


async def _draft(
    tx: Tx, server_id: int, channel_id: int, game: str, rules: Rules, now: float
) -> Hall:
    tournament = Tournament(
        server_id=server_id,
        channel_id=channel_id,
        game=game,
        rules=rules.stored(),
        stage=Stage.DRAFT,
        created_at=now,
        starts_at=now,
        planned_at=now,
        wake_at=now + DRAFT_SECONDS,
    )
    tx.add(tournament)
    await tx.flush()
    return Hall(tx, tournament, [], [], now)


async def _open(hall: Hall, starts_at: float) -> None:
    tournament = hall.tournament
    tournament.starts_at = tournament.planned_at = starts_at
    opens = check_in_opens(hall)
    tournament.stage = Stage.CHECK_IN if opens and opens <= hall.now + 1 else Stage.OPEN
    ratings = await agent_ratings(hall.tx, tournament.game)
    hall.tx.add_all(
        Entry(
            tournament_id=tournament.id, agent=name, rating=ratings[name], presence=Presence.PRESENT
        )
        for name in hall.rules.agents
    )
    tournament.wake_at, tournament.deliver_at = hall.now, hall.now + HANDLER_SECONDS
