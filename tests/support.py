"""Stand-ins and examples that several test folders share."""

from matchbox.agents.pool import Priority

HOSTILE_NAMES = [
    "@everyone",
    "__a__",
    "=1+1",
    'a"]b',
    "W" * 32,
    "日本語のなまえ",
    "'; DROP TABLE x;--",
]
FOOLS_MATE = ["f2f3", "e7e5", "g2g4", "d8h4"]


class InlinePool:
    """Runs the real jobs in this process, which saves starting a worker for each test."""

    def __init__(self, size=1):
        self.ready = True
        self.jobs = []
        self.before_job = None

    def start(self):
        pass

    close = mend = start

    async def run(self, function, *args, priority=Priority.MOVE):
        self.jobs.append(function.__name__)
        if self.before_job:
            await self.before_job()
        return function(*args)
