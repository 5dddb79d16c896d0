"""A run's learning curve, as a table and as a chart."""

import csv
from collections.abc import Sequence

from matchbox.games.chart import COLOURS, INK, chart_axes, chart_png
from matchbox.training.run import Plan, Point


def write_curve(curve: Sequence[Point], measure: str, plan: Plan) -> None:
    with plan.beside("csv").open("w", newline="") as file:
        csv.writer(file).writerows([Point._fields, *curve])
    axes = chart_axes("Steps")
    steps, _, scores, errors = zip(*curve, strict=True)
    axes.errorbar(steps, scores, errors, fmt="o-", color=COLOURS[0], linewidth=3, elinewidth=1)
    axes.legend([f"{plan.subject}: {measure}"], frameon=False, labelcolor=INK, fontsize=12)
    axes.xaxis.set_major_formatter(lambda steps, _: f"{steps / 1e6:g}M")
    plan.beside("png").write_bytes(chart_png(axes))
