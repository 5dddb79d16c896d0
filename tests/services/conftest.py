import pytest

from tests.services.club import Club


@pytest.fixture
async def club(database_url):
    club = Club(database_url)
    await club.start()
    yield club
    await club.core.close()
