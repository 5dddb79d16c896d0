"""Putting names, times, ratings and results into messages."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date

from matchbox.services.audit import LogEntry
from matchbox.services.clocks import LIVE_GRACE, SLOW_GRACE, spell
from matchbox.services.scores import Entry
from matchbox.services.views import Player, Status, Summary

EMBED_COLOUR = 0xB88C64
_MARKUP = re.compile(r"[\\*_~`|<>\[\]@:]|^[-#+]|(?<=^\d)\.")
_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}


def escape(name: str) -> str:
    """A member's text, made to show exactly as typed: no markup, mention, link or emoji code."""
    text = _MARKUP.sub(r"\\\g<0>", " ".join(name.splitlines()))
    # Right-to-left letters would otherwise carry the rating beside them along.
    if any(unicodedata.bidirectional(c) in ("R", "AL", "RLO", "RLE", "RLI") for c in name):
        return f"\N{FIRST STRONG ISOLATE}{text}\N{POP DIRECTIONAL ISOLATE}"
    return text


def countdown(time: float) -> str:
    """Discord shows this as "in 5 minutes" and keeps it current."""
    return f"<t:{int(time)}:R>"


def moment(time: float) -> str:
    """Discord shows this in each reader's own time zone."""
    return f"<t:{int(time)}:F>"


def ordinal(number: int) -> str:
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"


def clock_face(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"


def rating(value: int, provisional: bool) -> str:
    return f"{value}{'?' * provisional}"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def day(when: date) -> str:
    return f"{when.day} {when:%B}"


def place(rank: int) -> str:
    return _MEDALS.get(rank, f"`{rank:>2}`")


def score_table(entries: Iterable[Entry]) -> str:
    return "\n".join(
        f"{place(each.rank)} {escape(each.name)} · **{each.score}**{' ◀' * each.own}"
        for each in entries
    )


def rated_name(player: Player) -> str:
    if player.rating is None:
        return escape(player.name)
    return f"{escape(player.name)} ({rating(player.rating, player.provisional)})"


def title(match: Summary) -> str:
    terms = f"{'rated' if match.rated else 'casual'} · {match.clock}"
    line = f"**{match.game.title}** · {terms} · #{match.id}"
    return f"-# 🏆 {escape(match.billing)}\n{line}" if match.billing else line


def summons(match: Summary) -> list[str]:
    """For a tournament game, until its members have moved. Its first posting pings them."""
    if match.status is not Status.LIVE or not any(player.awaited for player in match.players):
        return []
    names = " ".join(f"<@{player.user_id}>" for player in match.players if player.user_id)
    grace = spell(min(SLOW_GRACE if match.clock.is_slow else LIVE_GRACE, match.clock.seconds))
    return [f"{names} Make your first move within {grace} of your turn, or forfeit."]


def versus(match: Summary) -> str:
    present = (player for player in match.players if player.rating is not None)
    return " vs ".join(escape(player.name) for player in present)


def against(match: Summary, player: Player) -> str:
    return "daily" if match.is_daily else f"vs {escape(match.players[1 - player.seat].name)}"


def result(match: Summary) -> str:
    if match.outcome is None:
        return f"No result: {match.void_reason}."
    if match.outcome.winner is None:
        return f"**Draw** by {match.outcome.reason}."
    winner = escape(match.players[match.outcome.winner].name)
    return f"🏆 **{winner} wins** by {match.outcome.reason}."


def verdict(match: Summary) -> list[str]:
    return [result(match), *([f"-# {match.rating_note}"] if match.rating_note else [])]


def link(match: Summary) -> str:
    """The match's number, leading to its board."""
    return jump(f"#{match.id}", match.server_id, match.channel_id, match.message_id)


def jump(label: str, server_id: int, channel_id: int, message_id: int | None) -> str:
    address = f"https://discord.com/channels/{server_id}/{channel_id}/{message_id}"
    return f"[{label}](<{address}>)" if message_id else label


def audit_log(entries: Iterable[LogEntry]) -> str:
    lines = [
        f"{countdown(at)} {f'<@{user_id}> ' if user_id else ''}{what}"
        for at, user_id, what in entries
    ]
    return "\n".join(["## Log", *(lines or ["Nothing yet."])])
