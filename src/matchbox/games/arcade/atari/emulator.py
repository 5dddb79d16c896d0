"""The Arcade Learning Environment: one instance for each cartridge, shared by all its machines.

A machine restores its own state before it uses the emulator, so only one thread may.
"""

import base64
import zlib
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from matchbox.games.arcade.atari.cartridges import Ale
from matchbox.games.canvas import PALETTE

NOOP, FIRE, RIGHT, LEFT = 0, 1, 3, 4


@dataclass(frozen=True)
class Emulator:
    ale: Ale
    power_on: Any
    """Every run starts from this state, since a reset keeps traces of the game before."""
    palette: bytes


@cache
def emulator(rom: str) -> Emulator:
    from ale_py import ALEInterface, LoggerMode, roms

    ALEInterface.setLoggerMode(LoggerMode.Error)
    ale: Ale = ALEInterface()
    # Its own sticky actions replay differently after a restore, so the dice supply them.
    ale.setFloat("repeat_action_probability", 0)
    ale.setInt("random_seed", 1)
    ale.loadROM(roms.get_rom_path(rom))
    power_on = ale.cloneState()
    palette = np.frombuffer(PALETTE, np.uint8).reshape(-1, 3).copy()
    for frame in range(200):
        ale.act(FIRE)
        if frame % 20 == 0:
            palette[ale.getScreen()] = ale.getScreenRGB()
    return Emulator(ale, power_on, palette.tobytes())


def state_to_text(state: Any) -> str:
    return base64.b64encode(zlib.compress(state.serialize(), 1)).decode()


def state_from_text(text: str) -> Any:
    from ale_py import ALEState

    return ALEState(zlib.decompress(base64.b64decode(text)))
