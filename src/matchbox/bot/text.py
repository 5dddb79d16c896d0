"""Putting names, times and ratings into messages."""

import re
import unicodedata

from matchbox.services.views import Summary

_MARKUP = re.compile(r"[\\*_~`|<>\[\]@:]|^[-#+]|(?<=^\d)\.")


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


def clock_face(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"


def rating(value: int, provisional: bool) -> str:
    return f"{value}{'?' * provisional}"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def link(match: Summary) -> str:
    """The match's number, leading to its board."""
    if match.message_id is None:
        return f"#{match.id}"
    address = (
        f"https://discord.com/channels/{match.server_id}/{match.channel_id}/{match.message_id}"
    )
    return f"[#{match.id}](<{address}>)"
