"""What a check by `matchbox doctor` comes to."""

from dataclasses import dataclass
from enum import StrEnum, auto


class Level(StrEnum):
    OK = auto()
    WARNING = auto()
    """Matchbox will run, but perhaps not as its operator expects."""
    FAULT = auto()
    SKIPPED = auto()


@dataclass(frozen=True)
class Finding:
    check: str
    level: Level
    text: str
    fix: str | None = None

    def __str__(self) -> str:
        lead = f"{self.level:<9}{self.check:<12}"
        return lead + self.text + (f"\n{'':{len(lead)}}Fix: {self.fix}" if self.fix else "")


@dataclass(frozen=True)
class Check:
    name: str

    def ok(self, text: str) -> Finding:
        return Finding(self.name, Level.OK, text)

    def warning(self, text: str, fix: str) -> Finding:
        return Finding(self.name, Level.WARNING, text, fix)

    def fault(self, text: str, fix: str) -> Finding:
        return Finding(self.name, Level.FAULT, text, fix)

    def skipped(self, awaited: Check) -> Finding:
        return Finding(self.name, Level.SKIPPED, f"Fix the {awaited.name} first.")


SETTINGS, DATABASE, MIGRATIONS, MODELS, DEVICE, DISK = map(
    Check, ("settings", "database", "migrations", "models", "device", "disk")
)
REINSTALL = "Install Matchbox again, into a new virtual environment."
