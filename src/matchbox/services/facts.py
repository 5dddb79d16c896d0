"""The little that the installation itself remembers."""

from matchbox.db import facts
from matchbox.db.database import INSTALLATION
from matchbox.services.core import Core


async def recall(core: Core, name: str) -> str | None:
    async with core.db.read() as tx:
        return await facts.get(tx, name)


async def remember(core: Core, name: str, value: str) -> None:
    async with core.db.write(INSTALLATION) as tx:
        await facts.put(tx, name, value)
