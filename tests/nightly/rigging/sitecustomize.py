"""Python loads this in every process that a test starts with this folder on its path.

`RIG` names what to change there. Nothing else differs from a real worker.
"""

import functools
import importlib.abc
import importlib.machinery
import os
import signal
import sys
import time
from dataclasses import replace
from pathlib import Path

RIG = os.environ.get("RIG", "").split()


def after_import(name):
    """Patch a module when it is loaded, so that no process imports more than it would have."""

    def register(patch):
        class Finder(importlib.abc.MetaPathFinder):
            def find_spec(self, fullname, path, target=None):
                if fullname != name:
                    return None
                spec = importlib.machinery.PathFinder.find_spec(fullname, path)
                execute = spec.loader.exec_module
                spec.loader.exec_module = lambda module: (execute(module), patch(module))
                return spec

        sys.meta_path.insert(0, Finder())

    return register


def first_time(name):
    marker = Path(f"{name}.happened")
    if name not in RIG or marker.exists():
        return False
    marker.touch()
    return True


def kill(pid):
    os.kill(pid, signal.SIGKILL)


@after_import("matchbox.training.nightly.tasks")
def _(tasks):
    @functools.wraps(tasks.probe)
    def probe():
        yield ("a pretend GPU", True) if "gpu" in RIG else ("the CPU", False)

    if "real-probe" not in RIG:
        tasks.probe = probe


@after_import("matchbox.training.nightly.child")
def _(child):
    child.give_way = lambda: None  # Or other tests would starve it.


@after_import("matchbox.training.run")
def _(run):
    """Runs are counted in steps, so that a busy machine learns as much as a quiet one."""
    check, examine, progress = run.Run._check, run.Run._examine, run.Run.progress.fget
    steps = int(os.environ.get("RIG_STEPS", 3000))

    def counted(self):
        self.plan = replace(self.plan, steps=steps)
        return progress(self)

    def checked(self, loss):
        if "stall" in RIG and len(self.curve) > 1:
            while not Path("go on").exists():
                time.sleep(0.05)
        if self.steps:
            if "always-killed" in RIG:
                kill(os.getpid())
            if "memory" in RIG:
                bytearray(1 << 60)
            if "nan" in RIG:
                loss = float("nan")
        check(self, loss)

    def examined(self):
        if "disk" in RIG:
            self.plan.beside("partial").symlink_to("/dev/full")
        examine(self)

    run.Run._check, run.Run._examine = checked, examined
    run.Run.progress = property(counted)


@after_import("matchbox.training.gate")
def _(gate):
    meet, whole = gate._meet, gate.gate

    def met(*args):
        if first_time("killed-at-gate"):
            kill(os.getppid())
        return meet(*args)

    # A busy machine must not turn a verdict into "out of time".
    gate._meet, gate.gate = met, lambda *args: whole(*args[:-1], 300)


@after_import("matchbox.db.jobs")
def _(jobs):
    end = jobs.end

    async def ended(tx, *args):
        await end(tx, *args)
        await tx.flush()
        if first_time("killed-in-promotion"):
            kill(os.getpid())

    jobs.end = ended


@after_import("matchbox.training.nightly.attempt")
def _(attempt):
    judge = attempt.Attempt._judge

    async def judged(*args):
        await judge(*args)
        if first_time("killed-after-promotion"):
            kill(os.getpid())

    attempt.Attempt._judge = judged
    if "killed-before-claim" in RIG:
        attempt.Attempt._claim = lambda _: kill(os.getpid())


@after_import("matchbox.training.nightly.schedule")
def _(schedule):
    if "other-version" in RIG:
        schedule.version = lambda _: "99.0"


@after_import("matchbox.training.nightly.worker")
def _(worker):
    """The clock is set once the schedule is armed, so that a slow start misses nothing."""
    if "RIG_CLOCK" in os.environ:
        import time_machine
        from dbos._scheduler import _Scheduler

        clock = time_machine.travel(float(os.environ["RIG_CLOCK"]) - 600).start()
        arm = _Scheduler._arm

        def armed(*args, **options):
            entry = arm(*args, **options)
            clock.move_to(float(os.environ["RIG_CLOCK"]))
            return entry

        _Scheduler._arm = armed
