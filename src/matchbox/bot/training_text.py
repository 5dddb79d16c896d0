"""Retraining, in plain words."""

from matchbox.bot import text
from matchbox.services.bulletins import Report
from matchbox.services.retraining import Overview
from matchbox.services.training_views import TRIES, GateReport, JobView, Verdict, WorkerView

_BAR = 10
_MOST_LISTED = 4
_MARKS = {
    Verdict.PROMOTED: "🏆",
    Verdict.REJECTED: "❌",
    Verdict.UNDECIDED: "⏳",
    Verdict.DROPPED: "➖",
    Verdict.FAILED: "⚠️",
    Verdict.CANCELLED: "✖️",
}


def bulletin(report: Report) -> str:
    job = report.job
    if not report.is_request:
        return f"## 🏆 {job.title} got stronger\n{_promotion(job)}\n{_diet(job)} Try it: /play"
    lines = [f"## Retraining {job.title}"]
    if report.withdrawn:
        return f"{lines[0]}\nThis request was withdrawn."
    if job.verdict:
        lines.append(f"{_MARKS[job.verdict]} {_verdict(job)}")
    else:
        lines.append(_activity(job) if job.running else _wait(report))
    if job.curve:
        lines.append(f"-# {_diet(job)}")
    return "\n".join(lines + [f"-# {snag}" for snag in _snags(job)])


def last_run(job: JobView) -> str:
    """For /agents."""
    when = text.countdown(job.ended_at or 0)
    return f"Retrained {when} with {text.plural(job.episodes, 'game')}: {_outcome(job)}."


def overview(found: Overview, channel_id: int | None) -> str:
    schedule = found.schedule
    night = (
        f"{schedule.at[:5]} `{schedule.zone}`, for {_minutes(schedule.seconds)}. "
        f"The next is {text.countdown(found.next_night)}."
    )
    waiting = ", ".join(f"{title} {count:,}" for title, count in found.waiting.items())
    lines = [
        "## Training",
        f"**Every night:** {night if schedule.seconds else 'off'}",
        f"**Manual runs:** {_minutes(found.manual_left)} left today, shared by all servers",
        f"**New games waiting:** {waiting or 'none'}",
        f"**Promotions announced:** {f'<#{channel_id}>' if channel_id else 'nowhere'}",
    ]
    if found.pinned:
        lines.append(f"**Pinned:** {_few(found.pinned, ', ')}")
    lines += ["### Workers", _few(list(map(_worker, found.workers))) or "None has connected."]
    if found.queue:
        lines += ["### Queue", _few([f"{j.title} · {_stage(j)}" for j in found.queue])]
    return "\n".join(lines)


def past_runs(found: Overview) -> str:
    return "\n".join(map(_past, found.past)) or "None yet."


def _minutes(seconds: float) -> str:
    return f"{round(seconds / 60, 1):g} min"


def _few(items: list[str], between: str = "\n") -> str:
    more = len(items) - _MOST_LISTED
    return between.join(items[:_MOST_LISTED] + [f"and {more} more"] * (more > 0))


def _wait(report: Report) -> str:
    place = f"{text.plural(report.ahead, 'run')} ahead of it" if report.ahead else "next in line"
    line = f"Queued, {place}. It takes about {_minutes(report.job.seconds)}."
    if any(worker.alive for worker in report.workers):
        return line
    mismatched = [_worker(worker) for worker in report.workers[:1] if worker.other_version]
    return "\n".join([line, "No worker is running, so it will wait for one.", *mismatched])


def _activity(job: JobView) -> str:
    if job.trained:
        pairs = f": {job.gate.pairs:,} pairs of games so far" if job.gate else ""
        return f"Trained. It is now playing the champion{pairs}."
    done = int(job.progress * _BAR)
    return f"Training on {job.device}\n{'▰' * done}{'▱' * (_BAR - done)} {job.progress:.0%}"


def _stage(job: JobView) -> str:
    if not job.running:
        return "waiting"
    return "at the gate" if job.trained else f"{job.progress:.0%} on {job.device}"


def _diet(job: JobView) -> str:
    if not job.episodes:
        return "There were no members' games to learn from, only fresh play."
    new = f"{job.new_episodes:,} new" if job.new_episodes else "none new"
    return f"Learned from fresh play and {text.plural(job.episodes, 'member game')} ({new})."


def _snags(job: JobView) -> list[str]:
    skipped = f"Left out {text.plural(job.unplayable, 'game')} that would not replay."
    return [job.trouble or ""] * bool(job.trouble) + [skipped] * bool(job.unplayable)


def _showing(job: JobView, gate: GateReport) -> str:
    if not gate.pairs:
        return "It had no time to finish any games against the champion."
    if job.game.is_contest:
        scores = f"{gate.candidate:.1f} to the champion's {gate.champion:.1f}"
        return f"It averaged {scores}, over {gate.pairs:,} seeds."
    return f"It scored {gate.candidate:.0%} against the champion, in {2 * gate.pairs:,} games."


def _promotion(job: JobView) -> str:
    assert job.succession and job.gate
    old, new = job.succession
    # The yardstick can show that the old rating was too high, and that is no loss of strength.
    change = f"rated {new.rating}{f' (+{new.rating - old.rating})' * (new.rating > old.rating)}"
    return f"**v{new.number}** takes over from v{old.number}, {change}. {_showing(job, job.gate)}"


def _verdict(job: JobView) -> str:
    gate = job.gate
    if job.verdict is Verdict.PROMOTED:
        return f"**Promoted.** {_promotion(job)}"
    if job.verdict in (Verdict.FAILED, Verdict.CANCELLED) or gate is None:
        return f"**{_outcome(job).capitalize()}.** The champion plays on, and no game was lost."
    showing = _showing(job, gate)
    if job.verdict is Verdict.REJECTED:
        slip = f" But it did worse against {gate.yardstick}." * gate.lost_ground
        return f"**Rejected.** {showing}{slip} It is discarded, and the champion plays on."
    doubt = "Time ran out before that was clear" if gate.out_of_time else "That is no clear gain"
    if job.verdict is Verdict.DROPPED:
        return f"**Dropped.** {showing} {doubt}, after {TRIES} tries. The next starts afresh."
    again = f"it will train on (try {job.tries} of {TRIES})"
    return f"**Undecided.** {showing} {doubt}, so the champion stays and {again}."


def _outcome(job: JobView) -> str:
    if job.succession:
        return f"promoted to v{job.succession[1].number}"
    return "undecided, trains on" if job.verdict is Verdict.UNDECIDED else str(job.verdict)


def _past(job: JobView) -> str:
    assert job.verdict and job.ended_at
    games = f"{text.plural(job.episodes, 'game')}, {job.new_episodes:,} new"
    facts = " · ".join([text.countdown(job.ended_at), games, *_snags(job)])
    return f"{_MARKS[job.verdict]} **{job.title}**: {_outcome(job)}\n{facts}"


def _worker(worker: WorkerView) -> str:
    if worker.other_version:
        return (
            f"⚠️ Worker {worker.number} takes no jobs: it is another version, {worker.other_version}"
        )
    if worker.alive:
        return f"🟢 Worker {worker.number} · {worker.device}"
    return f"💤 Worker {worker.number} · {worker.device} · seen {text.countdown(worker.seen_at)}"
