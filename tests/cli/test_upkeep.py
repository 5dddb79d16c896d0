"""`matchbox doctor`, `backup` and `restore`. The cards here are pretended: there is no GPU."""

import json
import socket
import sqlite3
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from matchbox.cli import build_app, machine
from matchbox.cli.findings import Level
from tests.db.contents import SAMPLE

TOKEN = "first.second.hunter2"


@pytest.fixture(autouse=True)
def plain_machine(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("DISCORD_TOKEN", TOKEN)
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    monkeypatch.setattr(machine, "_PCI_DEVICES", tmp_path / "pci")
    set_free(monkeypatch, 10**10)


@pytest.fixture
def stored(tmp_path):
    matchbox("restore", SAMPLE)
    return tmp_path / "data" / "matchbox.db"


def set_free(monkeypatch, free):
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=free))


def matchbox(*args):
    return CliRunner().invoke(build_app(), list(map(str, args)), catch_exceptions=False)


def troubles():
    """Each warning and fault in one line, after checking what always holds."""
    result = matchbox("doctor", "--json")
    report = json.loads(result.stdout)
    found = [each for each in report["checks"] if each["level"] in ("warning", "fault")]
    assert len({each["check"] for each in report["checks"]}) == 6
    assert all(each["fix"] for each in found) and "hunter2" not in result.output
    assert result.exit_code == (not report["ok"]) == any(e["level"] == "fault" for e in found)
    return ["{level} {check}: {text} {fix}".format(**each) for each in found]


def test_a_new_installation_is_well_and_nothing_is_made(tmp_path):
    assert troubles() == [] and not list(tmp_path.iterdir())


def test_restore_doctor_and_backup_work_together(database_url, monkeypatch):
    monkeypatch.setenv("MATCHBOX_DATABASE_URL", database_url)
    restored, checked, saved = [
        matchbox(*args)
        for args in (("restore", SAMPLE, "--json"), ("doctor",), ("backup", "copy", "--json"))
    ]
    assert json.loads(restored.stdout)["rows"] == json.loads(saved.stdout)["rows"] > 300
    assert checked.exit_code == 0 and "and 1 in the database" in checked.stdout


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("MATCHBOX_WORKERS", "many", "fault settings: MATCHBOX_WORKERS"),
        ("MATCHBOX_DATABASE_URL", "mysql://a:hunter2@b/c", "fault settings: MATCHBOX_DATABASE"),
        ("DISCORD_TOKEN", "hunter2", "may be the client secret"),
        ("DISCORD_TOKEN", "", "warning settings: DISCORD_TOKEN is not set"),
        ("MATCHBOX_DATADIR", "x", "Rename it to MATCHBOX_DATA_DIR"),
        ("MATCHBOX_DATA_DIR", f"{__file__}/data", "fault disk: This user cannot write"),
    ],
)
def test_a_bad_setting_is_named(monkeypatch, name, value, expected):
    monkeypatch.setenv(name, value)
    (found,) = troubles()
    assert expected in found


def test_secrets_that_anyone_can_read_are_a_warning():
    Path(".env").write_text(f"DISCORD_TOKEN={TOKEN}")
    Path(".env").chmod(0o644)
    (found,) = troubles()
    assert "chmod 600 .env" in found


def test_a_database_that_does_not_answer_is_a_fault(monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"postgres://bot:hunter2@127.0.0.1:{deaf.getsockname()[1]}/games"
        monkeypatch.setenv("MATCHBOX_DATABASE_URL", url)
        (found,) = troubles()
    assert found.startswith("fault database: Cannot open")


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("UPDATE alembic_version SET version_num = '9999'", "fault migrations: A newer"),
        ("UPDATE alembic_version SET version_num = '0002'", "warning migrations: The schema is"),
        ("DROP TABLE crowns", "has lost crowns"),
        ("UPDATE blobs SET data = x'00'", "fault models: The stored qlearning at chess v2"),
    ],
)
def test_a_fault_in_the_data_is_found_and_left_as_it_is(stored, statement, expected):
    with closing(sqlite3.connect(stored)) as db:
        db.executescript(statement)
    before = {path: path.read_bytes() for path in stored.parent.iterdir()}
    assert expected in troubles()[0]
    assert {path: path.read_bytes() for path in stored.parent.iterdir()} == before


def test_a_damaged_file_is_a_fault(stored):
    with stored.open("r+b") as file:
        file.seek(-40_000, 2)
        file.write(b"\xff" * 20_000)
    (found,) = troubles()
    assert found.startswith("fault database") and "matchbox restore" in found


@pytest.mark.parametrize(("free", "level"), [(10**7, "fault"), (10**9, "warning")])
def test_a_filling_disk_is_reported(monkeypatch, free, level):
    set_free(monkeypatch, free)
    (found,) = troubles()
    assert found.startswith(f"{level} disk")


@pytest.mark.parametrize(("cuda", "cause"), [(None, "CPU-only"), ("13.0", "CUDA 13.0 cannot")])
def test_a_card_that_torch_cannot_use_is_a_fault(monkeypatch, cuda, cause):
    driver = Path("bin/nvidia-smi")
    driver.parent.mkdir()
    driver.write_text("#!/bin/sh\necho NVIDIA GeForce RTX 4070")
    driver.chmod(0o755)
    monkeypatch.setattr("torch.version.cuda", cuda)
    (found,) = troubles()
    assert found.startswith("fault device") and "RTX 4070" in found and cause in found
    assert machine.check_device(trains_here=False).level is Level.OK


def test_a_card_with_no_driver_is_a_warning():
    Path("pci/0").mkdir(parents=True)
    Path("pci/0/vendor").write_text("0x10de\n")
    Path("pci/0/class").write_text("0x030000\n")
    (found,) = troubles()
    assert found.startswith("warning device") and "driver" in found
