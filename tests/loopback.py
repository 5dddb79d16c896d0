"""Just enough of Discord, on loopback, to run the real `matchbox run` process against."""

import asyncio
import contextlib
import itertools
import json
import os
import sys
from pathlib import Path

from aiohttp import web

TOKEN, APP, SERVER, CHANNEL = "a.secret.token", "1000", str(1 << 40), "3000"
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


def _user(user_id):
    return {"id": str(user_id), "username": f"m{user_id}", "discriminator": "0", "avatar": None}


def _json(value, status=200):
    headers = {"Content-Type": "application/json"}
    return web.Response(body=json.dumps(value).encode(), status=status, headers=headers)


class Loopback:
    """`messages` holds each message as it now stands, and `uploads` the last files' sizes."""

    def __init__(self, data_dir):
        self.data_dir = data_dir
        self.messages = {}
        self.uploads = {}
        self.process = None
        self.on_answer = lambda: None
        self._ids = itertools.count(1 << 60)
        self._originals, self._answers = {}, {}
        self._changed = asyncio.Condition()
        self._ready = asyncio.Event()

    async def __aenter__(self):
        app = web.Application(client_max_size=10 * 2**20)
        app.add_routes(
            [
                web.get("/gateway", self._gateway),
                web.get("/users/@me", self._login),
                web.get("/oauth2/applications/@me", self._application),
                web.route("*", "/applications/{app}/commands", self._commands),
                web.post("/interactions/{id}/{token}/callback", self._callback),
                web.patch("/webhooks/{app}/{token}/messages/@original", self._write),
                web.post("/webhooks/{app}/{followup}", self._write),
                web.post("/channels/{channel}/messages", self._write),
                web.route("*", "/channels/{channel}/messages/{message}", self._write),
            ]
        )
        self._runner = web.AppRunner(app, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self._address = f"127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        await self.kill()
        await self._runner.cleanup()

    async def launch(self, **settings):
        """The process's stdout and stderr both go to `output`."""
        env = {k: v for k, v in os.environ.items() if not k.startswith("MATCHBOX_")}
        env |= {"DISCORD_TOKEN": TOKEN, "MATCHBOX_DATA_DIR": str(self.data_dir)}
        env |= {"MATCHBOX_LOCAL_TRAINING": "off", **settings}
        self._ready.clear()
        with self._log.open("a") as log:
            self.process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-c", _CHILD, "run", self._address),
                env=env,
                cwd=self.data_dir,
                stdout=log,
                stderr=log,
            )

    async def start(self, **settings):
        await self.launch(**settings)
        await asyncio.wait_for(self._ready.wait(), 60)

    async def kill(self):
        if self.process:
            with contextlib.suppress(ProcessLookupError):
                self.process.kill()
            await self.process.wait()

    @property
    def _log(self):
        return Path(self.data_dir, "output.txt")

    @property
    def output(self):
        return self._log.read_text()

    async def slash(self, user, name, **options):
        """Returns the message that answers it."""
        kinds = {str: 3, int: 4, bool: 5}
        listed = [{"name": k, "type": kinds[type(v)], "value": v} for k, v in options.items()]
        name, _, subcommand = name.partition(" ")
        if subcommand:
            listed = [{"name": subcommand, "type": 1, "options": listed}]
        data = {"id": "1", "name": name, "type": 1, "options": listed}
        return await self._interact(user, {"type": 2, "data": data})

    async def tap(self, user, message, custom_id):
        data = {"custom_id": custom_id, "component_type": 2}
        return await self._interact(user, {"type": 3, "data": data, "message": message})

    async def until(self, message, condition, seconds=120):
        """The message, once `condition` holds for it."""
        async with asyncio.timeout(seconds), self._changed:
            await self._changed.wait_for(lambda: condition(self.messages[message["id"]]))
        return self.messages[message["id"]]

    async def _interact(self, user, payload):
        token = str(next(self._ids))
        self._originals[token] = payload.get("message", {}).get("id")
        self._answers[token] = asyncio.get_running_loop().create_future()
        member = {"user": _user(user), "roles": [], "flags": 0, "permissions": EVERYTHING}
        payload |= {
            "id": token,
            "token": token,
            "application_id": APP,
            "version": 1,
            "guild_id": SERVER,
            "channel": {"id": CHANNEL, "type": 0, "name": "games", "position": 0},
            "member": member,
            "app_permissions": EVERYTHING,
            "attachment_size_limit": 10 * 2**20,
        }
        await self._dispatch("INTERACTION_CREATE", payload)
        return await asyncio.wait_for(self._answers[token], 30)

    async def _dispatch(self, event, data):
        await self._socket.send_json({"op": 0, "t": event, "s": 1, "d": data})

    async def _gateway(self, request):
        self._socket = socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 45_000}})
        async for frame in socket:
            if frame.json()["op"] == 1:
                await socket.send_json({"op": 11})
            elif frame.json()["op"] == 2:
                ready = {"user": _user(APP), "guilds": [], "session_id": "s", "shard": [0, 1]}
                resume = {"resume_gateway_url": f"ws://{self._address}/gateway"}
                await self._dispatch("READY", ready | resume)
                self._ready.set()
        return socket

    async def _login(self, request):
        if request.headers["Authorization"] != f"Bot {TOKEN}":
            return _json({"message": "401: Unauthorized", "code": 0}, 401)
        return _json(_user(APP))

    async def _application(self, request):
        texts = dict.fromkeys(("name", "description", "verify_key"), "")
        flags = {"bot_public": True, "bot_require_code_grant": False}
        return _json({"id": APP, "icon": None, "owner": _user(1), **texts, **flags})

    async def _commands(self, request):
        return _json([])

    async def _callback(self, request):
        token, body = request.match_info["token"], await self._body(request)
        self.on_answer()
        if body["type"] in (4, 5):
            self._originals[token] = None
        message = await self._store(self._originals[token], body.get("data", {}))
        self._originals[token] = message["id"]
        self._answers.pop(token).set_result(message)
        return _json(
            {"interaction": {"id": token, "type": 2, "response_message_id": message["id"]}}
        )

    async def _write(self, request):
        where = request.match_info
        if request.method == "DELETE":
            return web.Response(status=204)
        token = where.get("token") or where.get("followup")
        # The first follow-up to a deferral takes the place of its "thinking" message.
        original = self._originals.get(token)
        replaces = "token" in where or (original and not self.messages[original]["content"])
        message_id = where.get("message") or (original if replaces else None)
        return _json(await self._store(message_id, await self._body(request)))

    async def _body(self, request):
        if request.content_type == "application/json":
            return await request.json()
        form = await request.post()
        self.uploads = {
            part.filename: len(part.file.read()) for part in form.values() if hasattr(part, "file")
        }
        return json.loads(form["payload_json"])

    async def _store(self, message_id, fields):
        message_id = message_id or str(next(self._ids))
        empty = {"id": message_id, "type": 0, "channel_id": CHANNEL, "author": _user(APP)}
        kept = {key: fields[key] for key in ("content", "components", "flags") if key in fields}
        message = self.messages[message_id] = self.messages.get(message_id, empty) | kept
        message.setdefault("content", "")
        async with self._changed:
            self._changed.notify_all()
        return message


def buttons(message):
    """Each button's id, by its label."""
    items = (item for row in message.get("components", ()) for item in row["components"])
    return {item["label"]: item["custom_id"] for item in items if "label" in item}
