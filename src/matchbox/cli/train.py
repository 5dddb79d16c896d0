"""`matchbox train`."""

import signal
import sys
import threading
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Annotated

from typer import Option

from matchbox.cli.console import busy, report
from matchbox.cli.options import AsJson, GameName, Rules, RulesOption, writable
from matchbox.errors import Refusal

if TYPE_CHECKING:
    from matchbox.agents.learners.model import Subject
    from matchbox.training.experience import Episode
    from matchbox.training.run import Run

MAX_MINUTES = 30 * 24 * 60
_DEFAULT_MINUTES = 10
_INTERRUPTED = 130


def train(
    game_name: GameName,
    agent: Annotated[str, Option(help="qlearning or dqn.")] = "dqn",
    minutes: Annotated[
        float | None, Option(help=f"How long; {_DEFAULT_MINUTES} by default.")
    ] = None,
    steps: Annotated[
        int | None, Option(min=1, help="Train for this many steps instead, repeatably.")
    ] = None,
    rules: RulesOption = Rules.CONTEST,
    seed: Annotated[int | None, Option(help="By default, drawn at random.")] = None,
    scratch: Annotated[
        bool, Option("--scratch", help="Begin from nothing, not from --out or the starter model.")
    ] = False,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="By default, in the data folder.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Train a learner now. Ctrl-C saves, and the same command carries on."""
    from matchbox.agents.learners.model import Model, starter_path
    from matchbox.settings import load_settings
    from matchbox.training.run import Plan, Run

    subject, settings = _subject(game_name, agent, rules), load_settings()
    if minutes is not None and (steps or not 0 < minutes <= MAX_MINUTES):
        raise Refusal(f"Give either --steps or --minutes, above 0 and up to {MAX_MINUTES:,}.")
    minutes = None if steps else minutes or _DEFAULT_MINUTES
    out = writable(out or settings.data_dir / "models" / subject.filename)
    if seed is None:
        checkpoint = Plan(subject, out, 0, "").checkpoint
        unfinished = Model.load(checkpoint, subject) if checkpoint.exists() else None
        seed = unfinished.card.seed if unfinished else Random().getrandbits(31)
    command = (
        f"matchbox train {subject.game} --agent {subject.learner}"
        f"{' --rules classic' * subject.classic} "
        f"{f'--steps {steps}' if steps else f'--minutes {minutes:g}'} "
        f"--seed {seed}{' --scratch' * scratch}"
    )
    earlier = _earlier_model(out, subject)
    parent = None if scratch else earlier or starter_path(subject)
    plan = Plan(subject, out, seed, command, minutes and minutes * 60, steps, parent)
    with busy("Loading the engine and the stored episodes"):
        run = Run(plan, [] if subject.classic else _stored_episodes(subject, settings.database))
    if not _follow(run):
        _say(f"Saved {plan.checkpoint}. Run the same command to carry on.")
        raise SystemExit(_INTERRUPTED)
    best = run.best
    report(
        as_json,
        {"model": str(out), "steps": run.steps, "seconds": run.seconds, "best": best._asdict()},
        f"Kept the model from step {best.steps:,} of {run.steps:,}, with {run.measure} "
        f"{best.score:.1f} ± {best.stderr:.1f}, in {out}",
    )


def _subject(game_name: str, agent: str, rules: Rules) -> Subject:
    from matchbox.agents import learner_subject
    from matchbox.agents.roster import find_learner
    from matchbox.games import find_game

    return learner_subject(find_game(game_name), find_learner(agent), rules is Rules.CLASSIC)


def _earlier_model(out: Path, subject: Subject) -> Path | None:
    from matchbox.agents.learners.model import BadModel, Model

    if not (out.exists() and out.stat().st_size):
        return None
    try:
        Model.load(out, subject)
    except BadModel as fault:
        raise Refusal(f"{fault} It would be overwritten, so choose another --out.") from None
    return out


def _stored_episodes(subject: Subject, url: str) -> list[Episode]:
    import asyncio

    from matchbox.db import episodes
    from matchbox.db.database import Database
    from matchbox.db.revisions import schema_revision
    from matchbox.games import GAMES
    from matchbox.training.experience import Episode

    async def read() -> list[Episode]:
        database, game = Database(url), GAMES[subject.game]
        try:
            with database.refusing():
                revision = await database.revision()
            if revision is None:
                return []
            if revision != schema_revision():
                raise Refusal(
                    "The database is an older release's. Start the bot once to migrate it."
                )
            async with database.read() as tx:
                rows = await episodes.for_training(tx, game.name, game.rules_version, seen=0)
        finally:
            await database.close()
        return [Episode(row.start, row.actions) for row in rows]

    return asyncio.run(read())


def _follow(run: Run) -> bool:
    """Train to the end, or until asked to stop, and say which."""
    from rich.console import Console
    from rich.progress import Progress

    from matchbox.training.curve import write_curve

    stop, console, shown = threading.Event(), Console(stderr=True), len(run.curve)
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, lambda *_: stop.set())
    _say(
        f"{'Resuming' if run.resumed else 'Training'} {run.plan.subject} on {run.learner.device}, "
        f"with {len(run.stored.transitions):,} stored transitions."
    )
    if run.stored.unplayable:
        _say(f"Stored episodes left out, as they no longer replay: {run.stored.unplayable:,}.")
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Training", total=1)
        for _ in run.train():
            bar.update(task, completed=run.progress, description=f"{run.steps:,} steps")
            if len(run.curve) > shown:
                for point in run.curve[shown:]:
                    _say(
                        f"{point.steps:>11,} steps, {point.seconds:>5.0f} s: "
                        f"{run.measure} {point.score:.1f} ± {point.stderr:.1f}"
                    )
                shown = len(run.curve)
                write_curve(run.curve, run.measure, run.plan)
            if stop.is_set():
                run.save()
                return False
    return True


def _say(line: str) -> None:
    print(line, file=sys.stderr)
