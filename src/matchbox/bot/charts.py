"""Charts, drawn to be read on a phone in either of Discord's themes."""

import io
from collections.abc import Mapping, Sequence

from matchbox.games.base import Picture

_BACKGROUND, _INK, _GRID = "#2b2d31", "#dbdee1", "#43464d"


def rating_chart(curves: Mapping[str, Sequence[float]]) -> Picture:
    """Slow the first time, as matplotlib loads. Call it off the event loop."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    figure = Figure((6.4, 3.6), facecolor=_BACKGROUND)
    axes = figure.add_axes((0.125, 0.18, 0.845, 0.77), facecolor=_BACKGROUND)
    for place, (title, ratings) in enumerate(curves.items()):
        colour = ("#7fb2ff", "#ffc857")[place] if place < 2 else f"C{place}"
        axes.plot(ratings, "o-", label=title, color=colour, linewidth=3, markevery=[-1])
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.set_xlabel("Rated games", color=_INK, fontsize=14)
    axes.tick_params(colors=_INK, labelsize=14, length=0, pad=6)
    axes.grid(axis="y", color=_GRID)
    axes.set_frame_on(False)
    axes.legend(frameon=False, labelcolor=_INK, fontsize=14, ncols=1 + len(curves) // 4)
    png = io.BytesIO()
    FigureCanvasAgg(figure).print_png(png)  # type: ignore[no-untyped-call]
    trends = (f"{title} from {r[0]:.0f} to {r[-1]:.0f}" for title, r in curves.items())
    return Picture(png.getvalue(), f"Rating chart: {'; '.join(trends)}.", "ratings.png")
