"""Charts of ratings, of games and of learning. Draw them off the event loop."""

from collections.abc import Mapping, Sequence
from itertools import cycle

from matchbox.games.base import Picture
from matchbox.games.chart import COLOURS, INK, chart_axes, chart_png, curve_png
from matchbox.services.bulletins import Report
from matchbox.services.reviews import Fault, Remark, Review

_FAULT_COLOURS = {Fault.INACCURACY: "#56b4e9", Fault.MISTAKE: "#f0a020", Fault.BLUNDER: "#f0453f"}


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


def evaluation_graph(review: Review) -> Picture:
    """White's expected result fills from the bottom, as on any chess site."""
    white, axes = review.match.game.seats.index("white"), chart_axes("Move")

    def point(remark: Remark, result: float) -> tuple[float, float]:
        return remark.ply / 2 + 1, 100 * (result if remark.played.seat == white else 1 - result)

    first = review.remarks[0]
    moves, results = zip(*(point(each, each.after) for each in review.remarks), strict=True)
    moves, results = (moves[0] - 0.5, *moves), (point(first, first.before)[1], *results)
    axes.fill_between(moves, results, 100, color="#15161a", linewidth=0)
    axes.fill_between(moves, 0, results, color="#e4e4e0", linewidth=0)
    axes.grid(False)
    axes.axhline(50, color="#80848e", linewidth=1.5)
    for each in review.turning_points:
        colour = _FAULT_COLOURS[each.fault or Fault.INACCURACY]
        axes.plot(*point(each, each.after), "o", color=colour, markersize=13, clip_on=False)
    axes.set(xlim=(moves[0], moves[-1]), ylim=(0, 100))
    axes.set_yticks([4, 50, 96], ["Black", "Level", "White"])
    turns = ", ".join(each.label for each in review.turning_points) or "no one move"
    return Picture(chart_png(axes), f"Evaluation graph. It turns on {turns}.", "evaluation.png")


def learning_curves(report: Report) -> list[Picture]:
    """One for a request whose run has ended, if it got far enough."""
    job = report.job
    if not (report.is_request and job.verdict and len(job.curve) > 1) or report.withdrawn:
        return []
    alt = f"Learning curve: {job.measure} from {job.curve[0][2]:.1f} to {job.curve[-1][2]:.1f}."
    return [Picture(curve_png(job.curve, job.measure), alt, "learning.png")]
