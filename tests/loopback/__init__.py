"""The real `matchbox run` process, and members who use it, on a stand-in for Discord."""

import asyncio
import contextlib
import os
import sys
from pathlib import Path

from tests.loopback.api import APP, CHANNEL, Api, Interaction, user
from tests.loopback.api import SERVER as SERVER
from tests.loopback.api import TOKEN as TOKEN

EVERYTHING = str((1 << 47) - 1)

_CHILD = """
import sys, discord, yarl
from matchbox.cli import main

def stay_on_loopback(event, args):
    host = args[0] if event == "socket.getaddrinfo" else None
    if event == "socket.connect" and isinstance(args[1], tuple):
        host = args[1][0]
    if host not in (None, "127.0.0.1"):
        raise RuntimeError(f"refused to reach {host}")

sys.addaudithook(stay_on_loopback)
address = sys.argv.pop()
discord.http.Route.BASE = f"http://{address}"
discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://{address}/gateway")
main()
"""


class Mention(str):
    """A member, as the value of an option."""


class Loopback(Api):
    """`process` is the last one launched, and `settings` are given to each."""

    def __init__(self, data_dir, **settings):
        super().__init__()
        self.data_dir, self.settings = data_dir, settings
        self.process, self._processes = None, []
        self.patience = 30

    async def __aexit__(self, *failure):
        await self.kill()
        await super().__aexit__()
        assert failure[0] or not self.broken_rules, self.broken_rules[:5]

    async def launch(self, **settings):
        """The process's stdout and stderr both go to `output`."""
        env = {k: v for k, v in os.environ.items() if not k.startswith("MATCHBOX_")}
        env |= {"DISCORD_TOKEN": TOKEN, "MATCHBOX_DATA_DIR": str(self.data_dir)}
        env |= {"MATCHBOX_LOCAL_TRAINING": "off", **self.settings, **settings}
        with self._log.open("a") as log:
            self.process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-c", _CHILD, "run", self.address),
                env=env,
                cwd=self.data_dir,
                stdout=log,
                stderr=log,
            )
        self._processes.append(self.process)

    async def start(self, shard=0, **settings):
        self.ready[shard].clear()
        await self.launch(**settings)
        await asyncio.wait_for(self.ready[shard].wait(), 90)

    async def kill(self):
        while self._processes:
            process = self._processes.pop()
            with contextlib.suppress(ProcessLookupError):
                process.kill()
            await process.wait()

    @property
    def _log(self):
        return Path(self.data_dir, "output.txt")

    @property
    def output(self):
        return self._log.read_text()

    async def slash(self, member, name, /, server=SERVER, typing=None, **options):
        """Returns the message that answers it, or with `typing` the suggestions for that option."""
        kinds = {str: 3, int: 4, bool: 5, Mention: 6}
        listed = [
            {"name": key, "type": kinds[type(value)], "value": value, "focused": key == typing}
            for key, value in options.items()
        ]
        name, _, subcommand = name.partition(" ")
        if subcommand:
            listed = [{"name": subcommand, "type": 1, "options": listed}]
        data = {"id": "1", "name": name, "type": 1, "options": listed}
        data["resolved"] = {"users": {v: user(v) for v in options.values() if type(v) is Mention}}
        return await self._interact(member, server, {"type": 4 if typing else 2, "data": data})

    async def tap(self, member, message, custom_id, server=SERVER):
        data = {"custom_id": custom_id, "component_type": 2}
        return await self._interact(member, server, {"type": 3, "data": data, "message": message})

    async def _interact(self, member, server, payload):
        """Member 1 owns the bot, and those below 100 are admins."""
        token, channel = str(next(self.ids)), str(int(CHANNEL) + int(server) - int(SERVER))
        asked = self.interactions[token] = Interaction(
            channel, payload.get("message", {}).get("id")
        )
        rights = EVERYTHING if member < 100 else "0"
        payload |= {
            "id": token,
            "token": token,
            "application_id": APP,
            "version": 1,
            "guild_id": str(server),
            "channel": {"id": channel, "type": 0, "name": "games", "position": 0},
            "member": {"user": user(member), "roles": [], "flags": 0, "permissions": rights},
            "app_permissions": EVERYTHING,
            "attachment_size_limit": 10 * 2**20,
        }
        await self.dispatch("INTERACTION_CREATE", payload, server)
        return await asyncio.wait_for(asked.answer, self.patience)


def buttons(message):
    """Each button's id, by its label."""
    items = (item for row in message.get("components", ()) for item in row["components"])
    return {item["label"]: item["custom_id"] for item in items if "label" in item}
