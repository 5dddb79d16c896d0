"""A model's file: safetensors, with a card that says what it is. Nothing is ever unpickled."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from matchbox.errors import Refusal

type Weights = dict[str, NDArray[Any]]

FORMAT = 1
MAX_BYTES = 200_000_000
_KEY = "matchbox"


class BadModel(Refusal):
    pass


@dataclass(frozen=True)
class Subject:
    """What a model is for. A board game's rules are not `classic`."""

    game: str
    learner: str
    classic: bool = False

    def __str__(self) -> str:
        return f"{self.learner} at {self.game}{' under classic rules' * self.classic}"

    @property
    def filename(self) -> str:
        return f"{self.game}{'-classic' * self.classic}-{self.learner}.safetensors"


@dataclass(frozen=True)
class Card:
    subject: Subject
    encoder: int
    commands: tuple[str, ...]
    """Each run that trained it, the earliest first."""
    seed: int
    steps: int
    """Over all those runs."""
    rating: int | None = None
    notes: dict[str, Any] = field(default_factory=dict)

    @property
    def version(self) -> int:
        return len(self.commands)


@dataclass(frozen=True)
class Model:
    card: Card
    weights: Weights

    def save(self, path: Path) -> None:
        """The file is whole or as it was, whenever the process dies."""
        header = {"format": FORMAT, "card": asdict(self.card)}
        metadata = {_KEY: json.dumps(header | {"sha256": _digest(header, self.weights)})}
        partial = path.with_name(f"{path.name}.partial")
        partial.write_bytes(save(self.weights, metadata))
        partial.replace(path)

    @classmethod
    def load(cls, path: Path, subject: Subject) -> Model:
        """Raises `BadModel`, with the reason."""
        header, weights = _read(path)
        digest = header.pop("sha256", None)
        if header.get("format") != FORMAT:
            raise BadModel(f"{path} is in a format that this Matchbox does not know. Upgrade it.")
        if digest != _digest(header, weights):
            raise BadModel(f"{path} is corrupt: its contents do not match its checksum.")
        card = _card(header)
        if card.subject != subject:
            raise BadModel(f"{path} is a model of {card.subject}, not of {subject}.")
        if not all(np.isfinite(array).all() for array in weights.values()):
            raise BadModel(f"{path} holds weights that are not finite.")
        return cls(card, weights)


def starter_path(subject: Subject) -> Path:
    return Path(str(files("matchbox.agents") / "starters" / subject.filename))


@cache
def starter_card(subject: Subject) -> Card:
    return Model.load(starter_path(subject), subject).card


def _read(path: Path) -> tuple[dict[str, Any], Weights]:
    if not path.is_file():
        raise BadModel(f"There is no model file at {path}.")
    if path.stat().st_size > MAX_BYTES:
        raise BadModel(f"{path} is over the {MAX_BYTES // 10**6} MB limit for a model.")
    try:
        with safe_open(path, "numpy") as file:
            header = dict(json.loads((file.metadata() or {})[_KEY]))
            return header, {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except KeyError:
        raise BadModel(f"{path} is not a Matchbox model.") from None
    except (SafetensorError, OSError, ValueError, TypeError) as error:
        raise BadModel(f"{path} cannot be read as a model: {error}") from None


def _card(header: dict[str, Any]) -> Card:
    card = header["card"]
    return Card(**card | {"subject": Subject(**card["subject"]), "commands": (*card["commands"],)})


def _digest(header: dict[str, Any], weights: Weights) -> str:
    digest = hashlib.sha256(json.dumps(header).encode())
    for name, array in sorted(weights.items()):
        digest.update(f"{name} {array.dtype} {array.shape}".encode() + array.tobytes())
    return digest.hexdigest()
