"""The look of a chart, which reads on a phone in either of Discord's themes."""

import io
from collections.abc import Sequence
from typing import Any

COLOURS = ("#7fb2ff", "#ffc857", *(f"C{place}" for place in range(2, 10)))
INK = "#dbdee1"
_BACKGROUND, _GRID = "#2b2d31", "#43464d"


def chart_axes(across: str) -> Any:
    """Slow the first time, as matplotlib loads."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    figure = Figure((6.4, 3.6), facecolor=_BACKGROUND)
    axes = figure.add_axes((0.125, 0.18, 0.845, 0.77), facecolor=_BACKGROUND)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.set_xlabel(across, color=INK, fontsize=14)
    axes.tick_params(colors=INK, labelsize=14, length=0, pad=6)
    axes.grid(axis="y", color=_GRID)
    axes.set_frame_on(False)
    return axes


def chart_png(axes: Any) -> bytes:
    png = io.BytesIO()
    axes.figure.savefig(png, format="png")
    return png.getvalue()


def curve_png(curve: Sequence[Sequence[float]], legend: str) -> bytes:
    """A learning curve, from rows of steps, seconds, score and its standard error."""
    axes = chart_axes("Steps")
    steps, _, scores, errors = zip(*curve, strict=True)
    axes.errorbar(steps, scores, errors, fmt="o-", color=COLOURS[0], linewidth=3, elinewidth=1)
    axes.legend([legend], frameon=False, labelcolor=INK, fontsize=14)
    axes.xaxis.set_major_formatter(
        lambda at, _: f"{at / 1e6:g}M" if at >= 1e6 else f"{at / 1e3:g}k"
    )
    return chart_png(axes)
