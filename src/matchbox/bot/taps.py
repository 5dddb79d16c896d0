"""Buttons and menus. A component's id holds all that its tap needs: `action:argument:…`."""

import inspect
from collections.abc import Awaitable, Callable, Iterable, Mapping
from enum import StrEnum, auto
from functools import cache
from typing import Any, cast

import discord

from matchbox.errors import Refusal

type Handler = Callable[..., Awaitable[None]]
type Item = discord.ui.Item[Any]

ROWS, ROW_WIDTH, MENU_LENGTH = 5, 5, 25
_LONGEST_NUMBER = 9
_LONGEST_LABEL = 80


class Action(StrEnum):
    """Messages already sent carry these names, so a rename would break their buttons."""

    PLAY = auto()
    ACCEPT = auto()
    DECLINE = auto()
    REMATCH = auto()
    PICK = auto()
    MOVE = auto()
    CONFIRM = auto()
    CHOOSE = auto()
    DISMISS = auto()
    ASK_DRAW = auto()
    DRAW = auto()
    ACCEPT_DRAW = auto()
    TAKEBACK = auto()
    ALLOW_TAKEBACK = auto()
    ABORT = auto()
    ASK_RESIGN = auto()
    RESIGN = auto()
    HINT = auto()
    WHY = auto()
    REVIEW = auto()
    TURNING_POINT = auto()
    TRY_AGAIN = auto()
    EXPORT_ANNOTATED = auto()
    BRING = auto()
    EXPORT = auto()
    RUN = auto()
    TAP = auto()
    ASK_STOP = auto()
    STOP = auto()
    REPLAY = auto()
    DAILY = auto()
    PLAY_DAILY = auto()
    LEADERBOARD = auto()
    SET_CHANNELS = auto()
    SET_GAMES = auto()
    SET_THREADS = auto()
    SET_DAILY = auto()
    SET_ROLE = auto()
    SET_PROMOTIONS = auto()
    FOUND = auto()
    JOIN = auto()
    CHECK_IN = auto()
    LEAVE = auto()
    MY_GAME = auto()
    STANDINGS = auto()
    TIEBREAK = auto()
    TOURNAMENT_EXPORT = auto()
    END_TOURNAMENT = auto()
    CANCEL_TOURNAMENT = auto()
    SET_ORGANISERS = auto()
    SET_CHAMPIONS = auto()
    SET_TOURNAMENT_THREADS = auto()
    AUDIT = auto()
    MY_DATA = auto()
    SET_TRAINING = auto()
    ASK_ERASE = auto()
    ERASE = auto()

    def id(self, *args: int | str) -> str:
        return ":".join([self, *map(str, args)])

    def button(
        self,
        label: str,
        *args: int | str,
        style: discord.ButtonStyle = discord.ButtonStyle.secondary,
        disabled: bool = False,
    ) -> Item:
        label = label[:_LONGEST_LABEL]
        return discord.ui.Button(
            label=label, custom_id=self.id(*args), style=style, disabled=disabled
        )


_OPTIONAL = (
    Action.LEADERBOARD,
    Action.DAILY,
    Action.STANDINGS,
    Action.TIEBREAK,
    Action.WHY,
    Action.HINT,
    Action.REPLAY,
    Action.REVIEW,
    Action.TURNING_POINT,
    Action.EXPORT,
    Action.EXPORT_ANNOTATED,
    Action.TOURNAMENT_EXPORT,
    Action.MY_DATA,
)


def is_part_of_a_game(interaction: discord.Interaction[Any]) -> bool:
    return cast(dict[str, Any], interaction.data)["custom_id"].partition(":")[0] not in _OPTIONAL


def in_rows(buttons: list[Item], width: int = ROW_WIDTH) -> list[list[Item]]:
    return [buttons[start : start + width] for start in range(0, len(buttons), width)]


def layout(rows: Iterable[Iterable[Item]]) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for number, row in enumerate(filter(None, rows)):
        for item in row:
            item.row = number
            view.add_item(item)
    view.stop()  # discord.py would otherwise keep every view that it sends, for ever.
    return view


def selected(interaction: discord.Interaction[Any]) -> list[str]:
    return list(cast(dict[str, Any], interaction.data).get("values", ()))


async def dispatch(
    interaction: discord.Interaction[Any], handlers: Mapping[Action, Handler]
) -> None:
    """Call the action's handler with the id's arguments, converted by its annotations."""
    name, *texts = cast(dict[str, Any], interaction.data)["custom_id"].split(":")
    try:
        handler = handlers[Action(name)]
        args = [_convert(kind, text) for kind, text in zip(_kinds(handler), texts, strict=True)]
    except ValueError:
        raise Refusal("That button no longer works. /games brings back any board.") from None
    await handler(interaction, *args)


@cache
def _kinds(handler: Handler) -> list[type]:
    return [each.annotation for each in inspect.signature(handler).parameters.values()][1:]


def _convert(kind: type, text: str) -> int | str:
    if kind is int and len(text) > _LONGEST_NUMBER:
        raise ValueError(text)
    return int(text) if kind is int else text
