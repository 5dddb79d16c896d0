"""`matchbox worker`."""

import sys
from typing import Annotated

from typer import Option

from matchbox.cli.console import log_to_stderr
from matchbox.errors import Refusal


def worker(attached: Annotated[bool, Option(hidden=True)] = False) -> None:
    """Take training jobs from the bot's database, on this machine's GPU if it has one."""
    import asyncio
    import os
    import signal
    import threading

    from matchbox.settings import load_settings
    from matchbox.training.nightly.worker import serve

    settings = load_settings()
    log_to_stderr(settings.secrets)

    async def run() -> None:
        loop = asyncio.get_running_loop()
        serving = loop.create_task(serve(settings.database, settings.data_dir))

        def stop(*_: object) -> None:
            loop.call_soon_threadsafe(lambda: serving.cancelling() or serving.cancel())

        def stop_with_the_bot() -> None:
            sys.stdin.read()
            stop()

        for each in (signal.SIGINT, signal.SIGTERM):
            signal.signal(each, stop)
        if attached:
            threading.Thread(target=stop_with_the_bot, daemon=True).start()
        await asyncio.wait([serving])
        error = None if serving.cancelled() else serving.exception()
        if isinstance(error, Refusal):
            print(error, file=sys.stderr, flush=True)
        elif error:
            sys.excepthook(type(error), error, error.__traceback__)
        # A job may be under way in one of DBOS's threads. It is safe to drop at any moment.
        os._exit(1 if error else 0)

    asyncio.run(run())
