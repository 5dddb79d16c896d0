"""A run's learning curve, as a table and as a chart."""

import csv
from collections.abc import Sequence

from matchbox.games.chart import curve_png
from matchbox.training.run import Plan, Point


def write_curve(curve: Sequence[Point], measure: str, plan: Plan) -> None:
    with plan.beside("csv").open("w", newline="") as file:
        csv.writer(file).writerows([Point._fields, *curve])
    plan.beside("png").write_bytes(curve_png(curve, f"{plan.subject}: {measure}"))
