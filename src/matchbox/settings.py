"""The operator's settings, from the environment or a `.env` file."""

import contextlib
import re
from datetime import time
from pathlib import Path
from typing import Annotated
from urllib.parse import unquote

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from matchbox.errors import Refusal
from matchbox.timezones import find_timezone


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="MATCHBOX_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
    )

    token: SecretStr | None = Field(default=None, validation_alias="DISCORD_TOKEN")
    data_dir: Path = Field(default_factory=lambda: user_data_path("matchbox", appauthor=False))
    database_url: SecretStr | None = None
    shard_count: int = Field(default=1, ge=1, le=1024)
    shards: Annotated[list[int] | None, NoDecode] = None
    """Those that this process runs. By default, all."""
    workers: int = Field(default=1, ge=1, le=64)
    game_limit: int = Field(default=5, ge=1, le=20)
    training_time: time = time(3)
    training_timezone: str = "UTC"
    training_minutes: float = Field(default=120, ge=0, le=20 * 60)
    manual_minutes: float = Field(default=30, ge=0, le=24 * 60)
    local_training: bool = True

    @field_validator("data_dir")
    @classmethod
    def _absolute(cls, path: Path) -> Path:
        return path.expanduser().absolute()

    @field_validator("shards", mode="before")
    @classmethod
    def _shard_numbers(cls, value: object, known: ValidationInfo) -> list[int] | None:
        if value is None:
            return None
        count, text = known.data.get("shard_count", 1), str(value).strip("[]")
        spans = re.findall(r"(\d{1,4})(?: ?- ?(\d{1,4}))?", text)
        numbers = sorted({n for low, high in spans for n in range(int(low), int(high or low) + 1)})
        if re.search(r"[^\d, -]|\d{5}|^-", text) or not numbers or numbers[-1] >= count:
            raise ValueError("give numbers below MATCHBOX_SHARD_COUNT, like 0,1 or 0-3")
        return numbers

    @field_validator("training_time", mode="before")
    @classmethod
    def _time_of_day(cls, value: object) -> time:
        text = str(value).replace(" ", "").replace(".", ":")
        for pattern in ("%H", "%H:%M", "%H:%M:%S", "%I%p", "%I:%M%p"):
            with contextlib.suppress(ValueError):
                return time.strptime(text, pattern)
        raise ValueError("give a time of day, like 03:00 or 3am")

    @field_validator("training_timezone")
    @classmethod
    def _city(cls, name: str) -> str:
        if zone := find_timezone(name):
            return zone
        raise ValueError("name the time zone by its city, like Europe/Paris")

    @property
    def own_shards(self) -> list[int]:
        return self.shards or list(range(self.shard_count))

    @property
    def is_first_process(self) -> bool:
        """It does what only one of an installation's processes should."""
        return 0 in self.own_shards

    @property
    def bare_token(self) -> str:
        return self.token.get_secret_value().strip().removeprefix("Bot ") if self.token else ""

    @property
    def secrets(self) -> list[str]:
        """What no log may hold."""
        passwords = re.findall(r"(?:://[^:/]*:(.+)@|[?&]password=([^&]+))", self.database)
        typed = [each for pair in passwords for each in pair]
        return [each for each in (self.bare_token, *typed, *map(unquote, typed)) if each]

    @property
    def database(self) -> str:
        if self.database_url:
            return self.database_url.get_secret_value().strip()
        return f"sqlite:///{self.data_dir / 'matchbox.db'}"


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        # Pydantic's own text repeats the value, which may be a secret.
        faults = (f"MATCHBOX_{str(e['loc'][0]).upper()}: {e['msg']}" for e in error.errors())
        raise Refusal("; ".join(faults)) from None
    except UnicodeDecodeError:
        raise Refusal("The .env file is not UTF-8. Save it again as UTF-8.") from None
