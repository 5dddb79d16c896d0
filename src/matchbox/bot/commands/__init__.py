"""The slash commands, and the handler of each kind of tap."""

from matchbox.bot.commands import (
    admin,
    daily,
    guide,
    moving,
    personal,
    records,
    runs,
    showcase,
    starting,
    table,
    training,
)

_MODULES = (
    starting,
    moving,
    table,
    runs,
    daily,
    records,
    showcase,
    personal,
    admin,
    training,
    guide,
)

COMMANDS = [command for module in _MODULES for command in module.COMMANDS]
TAPS = {action: handler for module in _MODULES for action, handler in module.TAPS.items()}
