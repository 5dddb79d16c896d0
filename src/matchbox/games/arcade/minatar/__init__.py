"""The five games of Young and Tian's MinAtar. The `minatar` package has their rules."""

from functools import cache, partial

from matchbox.games.arcade.contest import solo_game
from matchbox.games.arcade.minatar import asterix, breakout, freeway, invaders, seaquest
from matchbox.games.arcade.minatar.console import MinatarCabinet

_CONTROLS = (
    "Time stands still between taps. A button holds its action for 1, 2, 4 or 8 steps, and ⏸ "
    "waits. A number on the screen says after how many steps something of that colour gets there. "
    "Within a step, you move first."
)

MINATAR_GAMES = [
    solo_game(
        cache(partial(MinatarCabinet, module.TITLE)),
        module.TITLE.name.title(),
        f"{module.GUIDE}\n{_CONTROLS}",
        f"{module.TITLE.actions[0]}4 {module.TITLE.actions[1]}2 w8",
    )
    for module in (asterix, breakout, freeway, seaquest, invaders)
]
