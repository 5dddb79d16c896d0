"""A member's rating chart."""

from collections.abc import Mapping, Sequence
from itertools import cycle

from matchbox.games.base import Picture
from matchbox.games.chart import COLOURS, INK, chart_axes, chart_png


def rating_chart(curves: Mapping[str, Sequence[float]]) -> Picture:
    """Call it off the event loop."""
    axes = chart_axes("Rated games")
    for (title, ratings), colour in zip(curves.items(), cycle(COLOURS)):
        axes.plot(ratings, "o-", label=title, color=colour, linewidth=3, markevery=[-1])
    axes.legend(frameon=False, labelcolor=INK, fontsize=14, ncols=1 + len(curves) // 4)
    trends = (f"{title} from {r[0]:.0f} to {r[-1]:.0f}" for title, r in curves.items())
    return Picture(chart_png(axes), f"Rating chart: {'; '.join(trends)}.", "ratings.png")
