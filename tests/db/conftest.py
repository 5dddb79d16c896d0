import pytest

from tests.conftest import new_database
from tests.db.contents import connected


@pytest.fixture
async def blank(database_url):
    async with connected(database_url) as db:
        yield db


@pytest.fixture(params=["sqlite", "postgresql"])
async def target(request, tmp_path):
    """A second blank database, in a folder that does not exist yet."""
    async with new_database(request.param, tmp_path / "new") as url, connected(url) as db:
        yield db
