"""The commands that run the bot."""

import sys
from typing import Annotated

from typer import Option

from matchbox.cli.console import log_to_stderr
from matchbox.cli.worker import worker

_NO_TOKEN = """\
DISCORD_TOKEN is not set. To get one:
  1. Make an application at https://discord.com/developers/applications
  2. On its Bot page, choose Reset Token and copy it.
  3. Put DISCORD_TOKEN=... in a file called .env here, and run this again.
Meanwhile, here is the demo."""


def run() -> None:
    """Run the bot and its training worker. With no DISCORD_TOKEN, run the demo."""
    import asyncio

    from matchbox.bot.running import run_bot
    from matchbox.settings import load_settings

    settings = load_settings()
    if settings.token is None:
        print(_NO_TOKEN, file=sys.stderr)
        demo()
        return
    log_to_stderr(settings.secrets)
    asyncio.run(run_bot(settings))


def demo(
    port: Annotated[int | None, Option(min=1, max=65535, help="By default, a free one.")] = None,
    browser: Annotated[bool, Option(help="Open the page.")] = True,
) -> None:
    """Run the same bot in a local browser page, with no token."""
    import asyncio
    import contextlib
    import webbrowser

    from matchbox.bot.demo import open_demo
    from matchbox.settings import load_settings

    async def serve() -> None:
        async with open_demo(load_settings(), port) as preview:
            print(preview.url, flush=True)
            print("The demo is at that address. Ctrl-C stops it.", file=sys.stderr)
            if browser:
                await asyncio.to_thread(webbrowser.open, preview.url)
            await preview.wait_closed()

    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(serve())


COMMANDS = {"run": run, "demo": demo, "worker": worker}
