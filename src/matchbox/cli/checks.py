"""`matchbox doctor`'s checks of the settings and the data. None writes, or speaks to Discord."""

import difflib
import os
import re
import stat
from collections.abc import Iterator
from pathlib import Path

from pydantic_settings import DotEnvSettingsSource

from matchbox.agents.learners.model import BadModel, Model, Subject, starter_path
from matchbox.agents.roster import LEARNERS
from matchbox.cli.findings import (
    DATABASE,
    DEVICE,
    DISK,
    MIGRATIONS,
    MODELS,
    REINSTALL,
    SETTINGS,
    Finding,
    Level,
)
from matchbox.cli.machine import check_device, check_disk
from matchbox.db import health
from matchbox.db.database import Database, TooNew
from matchbox.db.revisions import schema_revision
from matchbox.errors import Refusal
from matchbox.games import GAMES
from matchbox.settings import Settings, load_settings

_ENV_FILE = Path(".env")
_TOKEN = re.compile(r"(Bot )?[\w-]+\.[\w-]+\.[\w-]+")
_NEW_TOKEN = "On your application's Bot page choose Reset Token, and put DISCORD_TOKEN=... in .env."
_RESTORE = "Stop the bot, and use `matchbox restore` to load the latest backup into a new database."


async def examine() -> list[Finding]:
    try:
        settings = load_settings()
        db = Database(settings.database)
    except (Refusal, OSError) as error:
        fault = SETTINGS.fault(str(error), "Correct it in .env, or in the environment, which wins.")
        others = DATABASE, MIGRATIONS, MODELS, DEVICE, DISK
        return [fault, *(check.skipped(SETTINGS) for check in others)]
    return [
        *(list(_settings_troubles(settings)) or [SETTINGS.ok("All are valid.")]),
        *await _check_data(db),
        check_device(settings.local_training),
        *check_disk(settings.data_dir, db.file),
    ]


def _settings_troubles(settings: Settings) -> Iterator[Finding]:
    if settings.token is None:
        text = "DISCORD_TOKEN is not set, so `matchbox run` starts the demo. A worker needs none."
        yield SETTINGS.warning(text, _NEW_TOKEN)
    elif not _TOKEN.fullmatch(settings.token.get_secret_value().strip()):
        text = "DISCORD_TOKEN is not three parts joined by dots. It may be the client secret."
        yield SETTINGS.fault(text, _NEW_TOKEN)

    in_file = {name.upper() for name in DotEnvSettingsSource(Settings).env_vars}
    known = [
        str(field.validation_alias or f"MATCHBOX_{name.upper()}")
        for name, field in Settings.model_fields.items()
    ]
    for name in sorted((in_file | set(map(str.upper, os.environ))) - set(known)):
        if name.startswith("MATCHBOX_"):
            near = difflib.get_close_matches(name, known, n=1, cutoff=0.8)
            fix = f"Rename it to {near[0]}." if near else "Remove it."
            yield SETTINGS.warning(f"{name} is not a setting, and is ignored.", fix)

    has_secret = in_file & {"DISCORD_TOKEN", "MATCHBOX_DATABASE_URL"}
    if has_secret and os.name == "posix" and _ENV_FILE.stat().st_mode & stat.S_IROTH:
        yield SETTINGS.warning("Every user of this machine can read .env.", "chmod 600 .env")


async def _check_data(db: Database) -> list[Finding]:
    try:
        with db.refusing():
            revision = await db.revision()
            database = await _check_database(db)
            if database.level is Level.FAULT:
                return [database, MIGRATIONS.skipped(DATABASE), MODELS.skipped(DATABASE)]
            migrations = await _check_migrations(db, revision)
            if migrations.level is Level.FAULT:
                return [database, migrations, MODELS.skipped(MIGRATIONS)]
            return [database, migrations, *await _check_models(db, revision == schema_revision())]
    except TooNew as error:
        fix = "Install that release, or restore an older backup into a new database."
        fault = MIGRATIONS.fault(str(error), fix)
        return [DATABASE.ok(f"{db.address} answers."), fault, MODELS.skipped(MIGRATIONS)]
    except Refusal as error:
        fix = (
            f"Check the path, and that this user may read it. If the file is damaged: {_RESTORE}"
            if db.file
            else "Check that PostgreSQL is running, and each part of MATCHBOX_DATABASE_URL."
        )
        fault = DATABASE.fault(str(error), fix)
        return [fault, MIGRATIONS.skipped(DATABASE), MODELS.skipped(DATABASE)]


async def _check_database(db: Database) -> Finding:
    if db.file is None:
        if await health.may_create(db):
            return DATABASE.ok(f"{db.address} answers.")
        text = f"The user of {db.address} may not create tables and schemas in it."
        return DATABASE.fault(text, "As a superuser, run: ALTER DATABASE name OWNER TO user")
    if not db.file.exists():
        return DATABASE.ok(f"{db.file} will be made at the first start.")
    if not os.access(db.file, os.W_OK):
        return DATABASE.fault(f"This user cannot write {db.file}.", "Make it theirs, with chown.")
    if damage := await health.corruption(db):
        return DATABASE.fault(f"{db.file} is damaged: {damage}", _RESTORE)
    return DATABASE.ok(f"{db.file} is sound.")


async def _check_migrations(db: Database, revision: str | None) -> Finding:
    latest = schema_revision()
    if revision is None:
        return MIGRATIONS.ok("The tables will be made at the first start.")
    if missing := await health.missing_parts(db, revision):
        return MIGRATIONS.fault(f"Schema {revision} has lost {', '.join(missing)}.", _RESTORE)
    if revision != latest:
        first = "copies the file first" if db.file else "makes no copy, so run `matchbox backup`"
        text = f"The schema is {revision}, and this release has {latest}."
        return MIGRATIONS.warning(text, f"The next start migrates it. It {first}.")
    return MIGRATIONS.ok(f"Schema {revision} is the latest.")


async def _check_models(db: Database, is_current: bool) -> list[Finding]:
    subjects, faults = [Subject(game, learner) for game in GAMES for learner in LEARNERS], []
    for subject in subjects:
        try:
            Model.load(starter_path(subject), subject)
        except BadModel as error:
            faults.append(MODELS.fault(str(error), REINSTALL))
    stored = await health.champions_soundness(db) if is_current else []
    for version, is_sound in stored:
        if not is_sound:
            text = f"The stored {Subject(version.game, version.learner)} v{version.number}"
            fix = f"If it has another version, use /admin rollback. Otherwise: {_RESTORE}"
            faults.append(MODELS.fault(f"{text} is damaged.", fix))
    sound = f"All are sound: {len(subjects)} in the package, and {len(stored)} in the database."
    return faults or [MODELS.ok(sound)]
