import subprocess
import sys
from pathlib import Path

import pytest

from matchbox.errors import Refusal
from matchbox.settings import load_settings


@pytest.mark.parametrize(
    "text",
    [
        "DISCORD_TOKEN=abc.def\n",
        '\ufeffDISCORD_TOKEN = "abc.def"\r\n',
        "# mine\nexport discord_token='abc.def'\nOTHER=1\nMATCHBOX_WORKERS=\n",
    ],
)
def test_a_env_file_is_read_as_people_save_it(text):
    Path(".env").write_bytes(text.encode())
    settings = load_settings()
    assert settings.token.get_secret_value() == "abc.def"
    assert "abc.def" not in repr(settings)


def test_a_bad_value_is_named_but_not_repeated(monkeypatch):
    monkeypatch.setenv("MATCHBOX_WORKERS", "hunter2")
    with pytest.raises(Refusal, match="MATCHBOX_WORKERS") as refusal:
        load_settings()
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("typed", ["23", "23:00", "11pm", "11 PM", "11:00 pm", "23.00"])
def test_the_night_is_set_as_people_type_it(monkeypatch, typed):
    monkeypatch.setenv("MATCHBOX_TRAINING_TIME", typed)
    monkeypatch.setenv("MATCHBOX_TRAINING_TIMEZONE", "new york")
    settings = load_settings()
    assert (settings.training_time.hour, settings.training_timezone) == (23, "America/New_York")


@pytest.mark.parametrize("name", ["TIME", "TIMEZONE", "MINUTES"])
def test_a_bad_schedule_is_named(monkeypatch, name):
    monkeypatch.setenv(f"MATCHBOX_TRAINING_{name}", "late")
    with pytest.raises(Refusal, match=f"MATCHBOX_TRAINING_{name}:"):
        load_settings()


@pytest.mark.parametrize(("text", "shards"), [("2", [2]), ("0, 3", [0, 3]), ("1-3", [1, 2, 3])])
def test_a_process_can_run_some_of_the_shards(monkeypatch, text, shards):
    monkeypatch.setenv("MATCHBOX_SHARD_COUNT", "4")
    monkeypatch.setenv("MATCHBOX_SHARDS", text)
    assert load_settings().own_shards == shards
    monkeypatch.setenv("MATCHBOX_SHARDS", f"{text},4")
    with pytest.raises(Refusal, match=r"MATCHBOX_SHARDS: .* below MATCHBOX_SHARD_COUNT"):
        load_settings()


def test_the_log_blanks_out_the_token_and_the_password(monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", "Bot a.b.c")
    monkeypatch.setenv("MATCHBOX_DATABASE_URL", "postgresql://bot:hunter%402@db/games")
    code = """
import logging
from matchbox.cli.console import log_to_stderr
from matchbox.settings import load_settings
log_to_stderr(load_settings().secrets)
logging.getLogger("library").error("a.b.c", exc_info=OSError("hunter@2 hunter%402"))
"""
    logged = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert "library: ***\nOSError: *** ***" in logged
