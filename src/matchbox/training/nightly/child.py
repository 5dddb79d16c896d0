"""Running a task in a fresh process that gives way to everything else, and dies with its parent."""

import asyncio
import contextlib
import errno
import multiprocessing
import os
import sys
import traceback
from collections.abc import AsyncGenerator, Callable, Iterator
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import psutil

from matchbox.agents import worker
from matchbox.agents.learners.model import BadModel
from matchbox.errors import Refusal

BAD_MODEL = "A stored model is damaged."
_SILENCE_SECONDS = 30 * 60
"""Far more than a first compile on a busy machine."""
_KILLED = "The training process was killed, which usually means that memory ran out."


class Trouble(Exception):
    """A task failed. The text names the cause, and no path or address."""


class Interrupted(Trouble):
    """Another attempt may well get through."""


def cause_of(error: BaseException) -> str:
    text = f"{error} {error.__context__}".lower()
    # torch, SQLite and PostgreSQL each tell of these only in words.
    if isinstance(error, MemoryError) or "out of memory" in text or "allocate memory" in text:
        return "The worker ran out of memory."
    if "disk is full" in text or os.strerror(errno.ENOSPC).lower() in text:
        return "The disk is full."
    if isinstance(error, BadModel):
        return BAD_MODEL
    if isinstance(error, Refusal | Trouble):
        return str(error)
    return f"An unexpected {type(error).__name__}. The worker's log has the details."


async def in_child[T](task: Callable[..., Iterator[T]], *args: Any) -> AsyncGenerator[T]:
    """What the task yields. Raises `Trouble`. Closing this kills the process."""
    context = multiprocessing.get_context("spawn")
    inbox, outbox = context.Pipe(duplex=False)
    process = context.Process(target=_serve, args=(outbox, task, args))
    with outbox:
        await asyncio.to_thread(process.start)
    try:
        while (message := await asyncio.to_thread(_receive, inbox)) is not None:
            if isinstance(message, Trouble):
                raise message
            yield message
    finally:
        process.kill()
        await asyncio.to_thread(process.join)


def give_way() -> None:
    """Use only the CPU that games leave, and be the first to go if memory runs out."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):  # Some containers forbid these.
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
            Path("/proc/self/oom_score_adj").write_text("1000")
    psutil.Process().nice(getattr(psutil, "IDLE_PRIORITY_CLASS", 19))


def _receive(inbox: Connection[Any, Any]) -> Any:
    try:
        if inbox.poll(_SILENCE_SECONDS):
            return inbox.recv()
    except EOFError, OSError:
        return Interrupted(_KILLED)
    return Interrupted("The training process stopped answering.")


def _serve(outbox: Connection[Any, Any], task: Callable[..., Iterator[Any]], args: Any) -> None:
    worker.begin()
    give_way()
    try:
        for message in task(*args):
            outbox.send(message)
        outbox.send(None)
    except Exception as error:
        traceback.print_exc()
        outbox.send(Trouble(cause_of(error)))
