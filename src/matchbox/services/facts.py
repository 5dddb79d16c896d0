"""The little that the installation itself remembers."""

from matchbox.db import members
from matchbox.db.database import INSTALLATION
from matchbox.services.core import Core


async def recall(core: Core, name: str) -> str | None:
    async with core.db.read() as tx:
        return await members.fact(tx, name)


async def remember(core: Core, name: str, value: str) -> None:
    async with core.db.write(INSTALLATION) as tx:
        await members.set_fact(tx, name, value)
