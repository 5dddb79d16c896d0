from random import Random

import pytest
import simcord

from matchbox.bot import create_bot
from tests import contract
from tests.bot.server import Server
from tests.support import InlinePool


@pytest.fixture
async def server(monkeypatch):
    """The only way in to simcord."""
    monkeypatch.setattr("matchbox.services.core.Pool", InlinePool)
    monkeypatch.setattr("matchbox.bot.client.SystemRandom", lambda: Random(1))
    env = simcord.Env(create_bot(), settle_timeout=90)
    await env.start()
    yield Server(env)
    await env.shutdown()
    env.raise_errors()
    assert not [f for r in env.http_requests for f in contract.faults(r.method, r.path, r.json)]
