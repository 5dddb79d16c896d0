"""A tournament in a club, run through the services."""

from matchbox.db.models import Match
from matchbox.services import play, sitting
from matchbox.services.tournaments import creating, entering, organising, posting, views
from matchbox.services.tournaments.rules import Wishes
from matchbox.services.views import Person, Status
from tests.services.club import CHANNEL, SERVER

ORGANISER = Person(SERVER, 1 << 49, "Organiser")


def people(count):
    return [Person(SERVER, (1 << 50) + n, f"P{n}") for n in range(count)]


class Event:
    def __init__(self, club, number):
        self.club, self.id = club, number

    @classmethod
    async def create(cls, club, players=(), game="chess", **wishes):
        number, starts = await creating.create(
            club.core, ORGANISER, CHANNEL, Wishes(game, **wishes)
        )
        event = cls(club, number)
        if starts:
            await event.do(creating.confirm, 0)
        await posting.shown(club.core, await event.look(), message_id=1)
        for person in players:
            await event.join(person)
        return event

    @classmethod
    async def start(cls, club, players, **wishes):
        event = await cls.create(club, players, **wishes)
        await event.do(organising.start)
        await event.settle()
        return event

    async def do(self, action, *args):
        return await action(self.club.core, ORGANISER, self.id, *args)

    async def join(self, person, *roles):
        return await entering.join(self.club.core, person, self.id, roles)

    async def leave(self, person):
        return await entering.leave(self.club.core, person, self.id)

    async def look(self):
        return await views.look(self.club.core, SERVER, self.id)

    async def settle(self, after=0):
        """Let time pass, and the loop act on a deadline, pair a round and deliver its boards."""
        await self.club.wait(after)
        return [ping for _ in range(3) for ping in await self.club.do_chores()]

    async def games(self, status=Status.LIVE):
        rows = await self.club.rows(Match)
        ids = sorted(m.id for m in rows if m.tournament_id == self.id and m.status is status)
        return [await sitting.view(self.club.core, SERVER, each) for each in ids]

    async def resign(self, view, seat, opening=("e2e4", "e7e5")):
        await self.club.move(view, *opening)
        loser = view.match.players[seat]
        await play.resign(self.club.core, Person(SERVER, loser.user_id, loser.name), view.match.id)

    async def play_round(self):
        """Whoever was made first wins each game."""
        for view in await self.games():
            await self.resign(view, max(view.match.players, key=lambda p: p.user_id).seat)
        await self.settle()

    async def play_out(self):
        while await self.games():
            await self.play_round()
        return await self.look()

    async def table(self):
        view = await self.look()
        return {view.entrants[line.entrant].name: line.points for line in view.lines}

    async def podium(self):
        entrants = (await self.look()).entrants.values()
        return {each.name: each.prize_place for each in entrants if each.prize_place}
