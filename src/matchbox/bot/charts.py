"""Charts of ratings and of learning. Draw them off the event loop."""

from collections.abc import Mapping, Sequence
from itertools import cycle

from matchbox.games.base import Picture
from matchbox.games.chart import COLOURS, INK, chart_axes, chart_png, curve_png
from matchbox.services.bulletins import Report


def rating_chart(
    curves: Mapping[str, Sequence[float]], across: str = "Rated games", first: int = 0
) -> Picture:
    axes = chart_axes(across)
    for (title, ratings), colour in zip(curves.items(), cycle(COLOURS)):
        places = range(first, first + len(ratings))
        axes.plot(places, ratings, "o-", label=title, color=colour, linewidth=3, markevery=[-1])
    axes.legend(frameon=False, labelcolor=INK, fontsize=14, ncols=1 + len(curves) // 4)
    trends = (f"{title} from {r[0]:.0f} to {r[-1]:.0f}" for title, r in curves.items())
    return Picture(chart_png(axes), f"Rating chart: {'; '.join(trends)}.", "ratings.png")


def learning_curves(report: Report) -> list[Picture]:
    """One for a request whose run has ended, if it got far enough."""
    job = report.job
    if not (report.is_request and job.verdict and len(job.curve) > 1) or report.withdrawn:
        return []
    alt = f"Learning curve: {job.measure} from {job.curve[0][2]:.1f} to {job.curve[-1][2]:.1f}."
    return [Picture(curve_png(job.curve, job.measure), alt, "learning.png")]
