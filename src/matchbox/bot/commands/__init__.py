"""The slash commands, and the handler of each kind of tap."""

from matchbox.bot.commands import (
    admin,
    daily,
    founding,
    guide,
    moving,
    organising,
    personal,
    records,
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
    records,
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
