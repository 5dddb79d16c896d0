"""The slash commands, and the handler of each kind of tap."""

from matchbox.bot.commands import (
    admin,
    daily,
    export,
    founding,
    guide,
    leaderboard,
    moving,
    organising,
    personal,
    profile,
    review,
    runs,
    showcase,
    starting,
    status,
    stewarding,
    table,
    tournament,
    training,
)

_MODULES = (
    starting,
    moving,
    table,
    runs,
    daily,
    leaderboard,
    profile,
    export,
    review,
    showcase,
    tournament,
    founding,
    organising,
    personal,
    admin,
    status,
    stewarding,
    training,
    guide,
)

COMMANDS = [command for module in _MODULES for command in module.COMMANDS]
TAPS = {action: handler for module in _MODULES for action, handler in module.TAPS.items()}
