import pytest

from tests.nightly.stable import Stable


@pytest.fixture
async def stable(tmp_path):
    stable = Stable(f"sqlite:///{tmp_path / 'test.db'}")
    await stable.start()
    yield stable
    await stable.close()
