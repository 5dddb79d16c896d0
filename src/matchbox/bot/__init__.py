"""Discord, and nothing else: commands, components, messages and their delivery."""

from matchbox.bot.client import Bot
from matchbox.bot.commands import COMMANDS, TAPS
from matchbox.settings import Settings, load_settings


def create_bot(settings: Settings | None = None) -> Bot:
    """Build the bot without connecting. It needs no token until it logs in."""
    return Bot(settings or load_settings(), COMMANDS, TAPS)
