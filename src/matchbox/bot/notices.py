"""The messages that the bot sends unasked: pings, and the daily announcement."""

from discord import ButtonStyle

from matchbox.bot import text
from matchbox.bot.post import Post
from matchbox.bot.taps import Action
from matchbox.services.chores import Ping
from matchbox.services.daily import Announcement
from matchbox.services.views import Status


def ping(owed: Ping) -> Post:
    match, player = owed.match, owed.player
    other = text.escape(match.players[1 - player.seat].name)
    buttons = []
    if match.status is not Status.LIVE:
        news = text.result(match)
    elif not player.due:
        news = f"{other} has accepted."
    elif match.game.is_contest:
        news = f"Your run against {other} is waiting."
        buttons.append(Action.RUN.button("▶ My run", match.id, style=ButtonStyle.success))
    else:
        news = f"Your move against {other}."
    if match.tournament_id and player.due and player.deadline:
        news += f" Your time runs out {text.countdown(player.show_by or player.deadline)}."
    return Post(
        f"<@{player.user_id}> {news} {match.game.title} {text.link(match)}",
        [buttons],
        pings=[player.user_id or 0],
    )


def announcement(owed: Announcement) -> Post:
    game = owed.featured
    lines = [f"## Daily {game.title} · {text.day(owed.day)}", "One seed, and one attempt each."]
    if owed.winners:
        lines.append("**Yesterday's winners**")
    for title, entries in owed.winners.items():
        names = ", ".join(text.escape(entry.name) for entry in entries)
        lines.append(f"🏆 {title}: {names} · **{entries[0].score}**")
    buttons = [
        Action.PLAY_DAILY.button("Play", game.name, style=ButtonStyle.success),
        Action.DAILY.button("Table", game.name),
    ]
    return Post("\n".join(lines), [buttons])
