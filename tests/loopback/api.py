"""Just enough of Discord's HTTP API and gateway, with faults that a test can switch on."""

import asyncio
import itertools
import json
import time
from collections import defaultdict
from dataclasses import dataclass, field

from aiohttp import web

from tests import contract

TOKEN, APP, SERVER, CHANNEL = "a.secret.token", "1000", str(1 << 40), "3000"
_KEPT = ("content", "components", "flags", "embeds", "deleted")
BODY = web.RequestKey("body", object)


def user(user_id):
    return {"id": str(user_id), "username": f"m{user_id}", "discriminator": "0", "avatar": None}


def reply(value, status=200, **headers):
    headers["Content-Type"] = "application/json"
    return web.Response(body=json.dumps(value).encode(), status=status, headers=headers)


def error(status, code=0):
    return reply({"message": "Refused", "code": code}, status)


def rate_limit(seconds=0.2):
    return reply({"message": "Slow down", "retry_after": seconds, "global": False}, 429, Via="1.1")


@dataclass
class Interaction:
    channel_id: str
    original: str | None
    answer: asyncio.Future = field(default_factory=asyncio.Future)


class Api:
    """`messages` holds each message as it now stands, and `uploads` the last files' sizes.

    `fault` sees each request once the bot is logged in, and may answer in Discord's place.
    `on_message` sees each version of each message.
    """

    def __init__(self):
        self.messages, self.uploads, self.interactions = {}, {}, {}
        self.broken_rules = []
        self.logins_left, self.shard_count = 1000, 1
        self.fault = self.on_answer = self.on_message = None
        self.sockets = {}
        self.ready = defaultdict(asyncio.Event)
        self.ids = itertools.count(1 << 60)
        self._nonces, self._watchers = {}, defaultdict(list)

    async def __aenter__(self):
        app = web.Application(client_max_size=10 * 2**20, middlewares=[self._meddle])
        app.add_routes(
            [
                web.get("/gateway", self._gateway),
                web.get("/gateway/bot", self._limits),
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
        self._runner = web.AppRunner(app, shutdown_timeout=1, access_log=None)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.address = f"127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    async def until(self, message, condition, seconds=120):
        """The message, once `condition` holds for it."""
        async with asyncio.timeout(seconds):
            while not condition(self.messages[message["id"]]):
                self._watchers[message["id"]].append(changed := asyncio.Event())
                await changed.wait()
        return self.messages[message["id"]]

    async def dispatch(self, event, data, server=SERVER):
        socket = self.sockets[(int(server) >> 22) % self.shard_count]
        await socket.send_json({"op": 0, "t": event, "s": 1, "d": data})

    async def drop_gateway(self):
        for shard, socket in list(self.sockets.items()):
            self.ready[shard].clear()
            await socket.close(code=4000)

    @web.middleware
    async def _meddle(self, request, handler):
        is_message = request.path.startswith(("/channels", "/webhooks", "/interactions"))
        try:
            request[BODY] = await self._body(request)
        except ConnectionError:  # The bot was killed in mid-request.
            return error(400)
        if request.path != "/gateway":
            self.broken_rules += contract.faults(request.method, request.path, request[BODY])
        if is_message and self.fault and (instead := await self.fault(request)) is not None:
            return instead
        return await handler(request)

    async def _gateway(self, request):
        socket, shard = web.WebSocketResponse(), None
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 45_000}})
        async for frame in socket:
            op, data = frame.json()["op"], frame.json()["d"]
            if op == 1:
                await socket.send_json({"op": 11})
            elif op in (2, 6):
                shard = data["shard"][0] if op == 2 else int(data["session_id"])
                ready = {"user": user(APP), "guilds": [], "session_id": str(shard)}
                ready |= {"resume_gateway_url": f"ws://{self.address}/gateway"}
                event = {"t": "READY", "d": ready | {"shard": [shard, self.shard_count]}}
                event = event if op == 2 else {"t": "RESUMED", "d": {}}
                await socket.send_json({"op": 0, "s": 1, **event})
                self.sockets[shard] = socket
                self.ready[shard].set()
        return socket

    async def _limits(self, request):
        limit = {"total": 1000, "remaining": self.logins_left, "reset_after": 3_600_000}
        facts = {"url": f"ws://{self.address}/gateway", "shards": self.shard_count}
        return reply(facts | {"session_start_limit": limit | {"max_concurrency": 1}})

    async def _login(self, request):
        is_known = request.headers["Authorization"] == f"Bot {TOKEN}"
        return reply(user(APP)) if is_known else error(401)

    async def _application(self, request):
        texts = dict.fromkeys(("name", "description", "verify_key"), "")
        flags = {"bot_public": True, "bot_require_code_grant": False}
        return reply({"id": APP, "icon": None, "owner": user(1), **texts, **flags})

    async def _commands(self, request):
        return reply([])

    async def _callback(self, request):
        token, body = request.match_info["token"], request[BODY]
        asked = self.interactions[token]
        if self.on_answer:
            self.on_answer()
        if body["type"] == 8:
            answer = body["data"]
        else:
            original = None if body["type"] in (4, 5) else asked.original
            answer = self._store(original, asked.channel_id, body.get("data", {}))
            asked.original = answer["id"]
        if not asked.answer.done():
            asked.answer.set_result(answer)
        return reply(
            {"interaction": {"id": token, "type": 2, "response_message_id": asked.original}}
        )

    async def _write(self, request):
        where, body = request.match_info, request[BODY]
        if request.method == "DELETE":
            self._store(where["message"], where["channel"], {"deleted": True})
            return web.Response(status=204)
        if "channel" in where:
            sent, at = self._nonces.get(body.get("nonce"), (None, 0))
            if sent and time.monotonic() < at + 180:
                return reply(self.messages[sent])
            message = self._store(where.get("message"), where["channel"], body)
            if body.get("nonce"):
                self._nonces[body["nonce"]] = message["id"], time.monotonic()
            return reply(message)
        asked = self.interactions[where.get("token") or where["followup"]]
        # The first follow-up to a deferral takes the place of its "thinking" message.
        replaces = "token" in where or (
            asked.original and not self.messages[asked.original]["content"]
        )
        return reply(self._store(asked.original if replaces else None, asked.channel_id, body))

    async def _body(self, request):
        if not request.can_read_body:
            return None
        if request.content_type == "application/json":
            return await request.json()
        parts = await request.multipart()
        sizes, body = {}, None
        while part := await parts.next():
            data = await part.read()
            if part.filename:
                sizes[part.filename] = len(data)
            else:
                body = json.loads(data)
        self.uploads = sizes
        self.broken_rules += [f"{name} is too big" for name in sizes if sizes[name] > 10 * 2**20]
        return body

    def _store(self, message_id, channel_id, fields):
        message_id = message_id or str(next(self.ids))
        empty = {"id": message_id, "type": 0, "channel_id": channel_id, "author": user(APP)}
        kept = {k: fields[k] for k in _KEPT if k in fields}
        message = self.messages[message_id] = self.messages.get(message_id, empty) | kept
        message["content"] = message.get("content") or ""
        if self.on_message:
            self.on_message(message)
        for changed in self._watchers.pop(message_id, ()):
            changed.set()
        return message
