"""Members keep playing while the bot is killed and Discord misbehaves. Then the books are checked.

The members know only what Discord was sent, as real ones do.
"""

import asyncio
import contextlib
import re
import time
from collections import Counter, defaultdict
from itertools import pairwise

from sqlalchemy import select

from matchbox.db.database import Database
from matchbox.db.models import Episode, Match, Move, RatingChange, Seat, Standing, Status
from matchbox.db.tournament_models import Pairing, Stage, Tournament
from matchbox.db.training_models import Job
from tests.loopback import buttons
from tests.loopback.api import error, rate_limit

ADMIN, SLEEPER, SLEEPERS_CLOCK = 1, 199, 180 * 60
CASUALS, RIVALS, ENTRANTS = (101, 102), (111, 112), tuple(range(121, 126))
_LONGEST_GAME = 6


class Ordeal:
    def __init__(self, discord, url, rng):
        self.discord, self.url, self.rng = discord, url, rng
        self.boards = {}
        self.shown_moves, self.shown_winners = set(), set()
        self.announcements = defaultdict(set)
        self.uptime, self.kills = 0.0, 0
        discord.on_message, discord.patience = self._see, 4

    async def run(self, lives, misbehaving=0.0):
        """Each life is its seconds after connecting, or if negative after launch, and settings."""
        await self.discord.start()
        began = time.monotonic()
        await self.discord.slash(SLEEPER, "play", game="checkers", side="black", clock="180+0")
        warming = await self.discord.slash(SLEEPER - 1, "play", game="checkers", side="white")
        await self.discord.until(warming, lambda board: "to move" in board["content"], 300)
        self.discord.fault = self._misbehave(misbehaving)
        members = [self._play(member) for member in (*CASUALS, *RIVALS, *ENTRANTS)]
        tasks = [asyncio.create_task(each) for each in (*members, self._organise())]
        try:
            for seconds, settings in [(2, None), *lives]:
                if settings is not None:
                    await (self.discord.start if seconds > 0 else self.discord.launch)(**settings)
                    began = time.monotonic()
                if seconds > 0 and (settings or {}).get("MATCHBOX_LOCAL_TRAINING") == "on":
                    await self._try(self.discord.slash(ADMIN, "admin retrain", game="checkers"))
                await asyncio.sleep(abs(seconds))
                await self.discord.kill()
                self.uptime, self.kills = self.uptime + time.monotonic() - began, self.kills + 1
        finally:
            for task in tasks:
                task.cancel()
            ends = await asyncio.gather(*tasks, return_exceptions=True)
        assert all(isinstance(end, asyncio.CancelledError) for end in ends), ends
        self.discord.fault = None
        await self.discord.start()
        began = time.monotonic()
        await asyncio.sleep(3)
        self.discord.process.terminate()
        stopping = time.monotonic()
        assert await asyncio.wait_for(self.discord.process.wait(), 30) == 0
        self.uptime += stopping - began
        return await self._audit()

    def _misbehave(self, chance):
        async def fault(request):
            if self.rng.random() >= chance:
                return None
            kinds = [
                "429",
                "500",
                "slow",
                "drop",
                "token" if "webhooks" in request.path else "slow",
            ]
            match self.rng.choice(kinds):
                case "429":
                    return rate_limit()
                case "500":
                    return error(500)
                case "token":
                    return error(401, 50027)
                case "slow":
                    await asyncio.sleep(self.rng.uniform(0.5, 4))
                case "drop" if self.rng.random() < 0.2:
                    await self.discord.drop_gateway()
            return None

        return fault

    def _see(self, message):
        text = "" if message.get("deleted") else message["content"]
        if found := re.match(r"\*\*.*\[T(\d+)\].* (Round \d+|is over)", text):
            self.announcements[found.groups()].add(message["id"])
        if not (found := re.search(r"^\*\*Checkers\*\* .* #(\d+)$", text, re.MULTILINE)):
            return
        match = int(found[1])
        self.boards[match] = message["id"]
        ply = 0
        for word in " ".join(re.findall(r"^`(.*)`$", text, re.MULTILINE)).split():
            if number := re.fullmatch(r"(\d+)(\.+)", word):
                ply = 2 * int(number[1]) - 2 + (number[2] == "...")
            else:
                self.shown_moves.add((match, ply, word))
                ply += 1
        if winner := re.search(r"\*\*(m\d+|Minimax \d) wins", text):
            self.shown_winners.add((match, winner[1]))
        if " wins**" in text or "**Draw**" in text or "Not played" in text:
            del self.boards[match]

    async def _try(self, interaction):
        """Like a member's, it may simply get no answer."""
        with contextlib.suppress(TimeoutError, ConnectionError):
            return await interaction
        return None

    async def _play(self, member):
        discord = self.discord
        while True:
            await asyncio.sleep(self.rng.uniform(0.05, 0.3))
            own = {n: discord.messages[m] for n, m in self.boards.items()}
            own = {
                n: m for n, m in own.items() if re.search(rf"m{member}\b|@{member}>", m["content"])
            }
            for match, board in own.items():
                await self._try(self._act(member, match, board))
            if not own and member in CASUALS:
                await self._try(
                    discord.slash(member, "play", game="checkers", opponent="1", clock="5+5")
                )
            elif not own and member == RIVALS[0]:
                await self._try(discord.slash(member, "challenge", game="checkers", clock="5+5"))

    async def _act(self, member, match, board):
        offered = buttons(board)
        if "Accept" in offered:
            await self.discord.tap(RIVALS[1], board, offered["Accept"])
        elif f"**m{member}** to move" in board["content"]:
            if (match, _LONGEST_GAME - 1) in {
                move[:2] for move in self.shown_moves if move[0] == match
            }:
                await self.discord.tap(member, board, f"resign:{match}")
            else:
                choices = [each for each in offered.values() if each.startswith(("move", "pick"))]
                await self.discord.tap(member, board, self.rng.choice(choices))

    async def _organise(self):
        discord, options = self.discord, {"game": "checkers", "agents": "1", "rounds": 3}
        while True:
            await asyncio.sleep(0.5)
            if not (answer := await self._try(discord.slash(ADMIN, "tournament list"))):
                continue
            listing = str(answer.get("embeds"))
            if "starts" in listing:
                joins = (discord.slash(member, "tournament join") for member in ENTRANTS)
                await asyncio.gather(*map(self._try, joins))
                await self._try(discord.slash(ADMIN, "tournament start"))
            elif answer.get("embeds") and "running" not in listing:
                await self._try(discord.slash(ADMIN, "tournament create", **options))

    async def _audit(self):
        """Asserts that the books are right, and returns what they hold."""
        db = Database(self.url)
        tables = (Match, Move, Seat, RatingChange, Standing, Pairing, Tournament, Episode, Job)
        async with db.read() as tx:
            rows = {table: (await tx.scalars(select(table))).unique().all() for table in tables}
        await db.close()
        matches = {match.id: match for match in rows[Match]}
        stored = {(move.match_id, move.ply, move.notation) for move in rows[Move]}
        assert self.shown_moves <= stored, f"Moves were lost: {self.shown_moves - stored}"
        for number, name in self.shown_winners:
            seat = matches[number].seats[matches[number].winner]
            assert name == (seat.member.name if seat.member else "Minimax 1"), number
        finished = [match for match in matches.values() if match.status is Status.FINISHED]
        _audit_ratings(finished, rows[RatingChange], rows[Standing])
        assert len(rows[Episode]) == sum(any(s.gave_episode for s in m.seats) for m in finished)
        _audit_rounds(matches, rows[Pairing])
        assert all(len(sent) == 1 for sent in self.announcements.values()), self.announcements
        assert not [m.id for m in finished if m.reason in ("timeout", "forfeit")]
        (sleeper,) = (s for s in rows[Seat] if s.member and s.member.user_id == SLEEPER)
        charged = SLEEPERS_CLOCK - (sleeper.deadline - time.time())
        assert charged < self.uptime + 3, (charged, self.uptime)
        return {
            "kills": self.kills,
            "moves shown": len(self.shown_moves),
            "games finished": len(finished),
            "rating changes": len(rows[RatingChange]),
            "rounds": len({(each.tournament_id, each.round) for each in rows[Pairing]}),
            "tournaments finished": sum(t.stage is Stage.FINISHED for t in rows[Tournament]),
            "training jobs begun": sum(job.device is not None for job in rows[Job]),
            "seconds up": round(self.uptime),
            "seconds charged to an idle clock": round(charged),
        }


def _audit_ratings(finished, changes, standings):
    rated = [(m.id, s.member_id) for m in finished if m.rated for s in m.seats if s.member_id]
    assert sorted(rated) == sorted((change.match_id, change.member_id) for change in changes)
    for standing in standings:
        own = sorted((c for c in changes if c.member_id == standing.member_id), key=lambda c: c.id)
        assert all(earlier.after == later.before for earlier, later in pairwise(own))
        assert (standing.games, standing.rating) == (len(own), own[-1].after)


def _audit_rounds(matches, pairings):
    seated = Counter(
        (each.tournament_id, each.round, entry)
        for each in pairings
        for entry in (each.first_id, each.second_id)
        if entry
    )
    assert set(seated.values()) <= {1}
    played = {each.match_id: each for each in pairings if each.match_id}
    assert set(played) == {match.id for match in matches.values() if match.tournament_id}
    assert all(each.first_points == matches[n].seats[0].points for n, each in played.items())
