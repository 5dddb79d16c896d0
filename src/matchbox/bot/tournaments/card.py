"""A tournament's one public message, and the private pages of its standings."""

from discord import ButtonStyle

from matchbox.bot import text
from matchbox.bot.post import Post
from matchbox.bot.taps import Action, Item
from matchbox.bot.tournaments import pictures, wording
from matchbox.services.clocks import DAY, MINUTE, spell
from matchbox.services.tournaments.rules import FORMAT_LABELS, MOST_ENTRANTS, Format, Rules
from matchbox.services.tournaments.views import Overview, Presence, Stage

OWN_PAGE = 0
_ROOM_FOR_NAMES = 1000


def render(view: Overview) -> Post:
    """Slow once there are standings to draw."""
    lines = heading(view)
    if view.stage in (Stage.OPEN, Stage.CHECK_IN):
        lines += _sign_up(view)
    elif view.stage is Stage.RUNNING:
        lines += _running(view)
    else:
        lines += [view.note] if view.note else []
        lines += wording.podium_lines(view) if view.stage is Stage.FINISHED else []
    if view.lines and pictures.pages(view) > 1:
        lines.append(f"-# {len(view.lines)} players. Standings opens at your own page.")
    return Post("\n".join(lines), buttons(view), [pictures.standings(view)] if view.lines else [])


def heading(view: Overview) -> list[str]:
    rules = view.rules
    pace = f"{spell(rules.days * DAY)} a round" if rules.days else str(rules.clock)
    terms = [f"**{view.game.title}**", *_format(view), pace, "rated" if rules.rated else "casual"]
    return [f"## 🏆 {text.escape(rules.name)}", " · ".join([*terms, f"T{view.id}"])]


def buttons(view: Overview) -> list[list[Item]]:
    join = Action.JOIN.button("Join", view.id, style=ButtonStyle.success)
    leave = Action.LEAVE.button("Leave", view.id)
    if view.stage in (Stage.OPEN, Stage.CHECK_IN):
        awaited = view.stage is Stage.CHECK_IN and view.with_presence(Presence.EXPECTED)
        return [[join, *([check_in_button(view)] if awaited else []), leave]]
    table = [
        standings_button(view.id),
        Action.TIEBREAK.button("My tiebreak", view.id),
    ]
    if view.stage is not Stage.RUNNING:
        return [[*table, Action.TOURNAMENT_EXPORT.button("Export", view.id)]] if view.lines else []
    if view.format is Format.ARENA:
        leave = Action.LEAVE.button("Pause", view.id)
    game = Action.MY_GAME.button("My game", view.id, style=ButtonStyle.primary)
    return [[game, *table], [] if view.closing else [join, leave]]


def standings_button(tournament_id: int) -> Item:
    return Action.STANDINGS.button("Standings", tournament_id, OWN_PAGE, "")


def check_in_button(view: Overview) -> Item:
    return Action.CHECK_IN.button("Check in", view.id, style=ButtonStyle.primary)


def page(view: Overview, number: int, user_id: int) -> Post:
    """`number` is from 1. One past either end gives the nearest."""
    own, count = view.line_of(user_id), pictures.pages(view)
    if number == OWN_PAGE:
        number = pictures.page_of(view, own) + 1 if own else 1
    number = min(max(number, 1), count)
    title = wording.title(view) + f" · page {number} of {count}" * (count > 1)
    turns = [
        Action.STANDINGS.button(label, view.id, max(to, 1), label, disabled=not 1 <= to <= count)
        for label, to in (("← Back", number - 1), ("Next →", number + 1))
    ]
    picture = pictures.standings(view, number - 1, own.entrant if own else None)
    return Post(title, [turns] if count > 1 else [], [picture])


def _format(view: Overview) -> list[str]:
    if view.format is None:
        return []
    label = FORMAT_LABELS[view.format]
    if view.format is Format.ARENA:
        return [f"{label} of {spell(view.rules.minutes * MINUTE)}"]
    if view.format is Format.KNOCKOUT:
        return [f"{label}, best of {view.rules.best_of}" if view.rules.best_of > 1 else label]
    return [f"{label}, {text.plural(view.rounds, 'round')}" if view.rounds else label]


def _sign_up(view: Overview) -> list[str]:
    lines = [f"Starts {text.moment(view.starts_at)}, {text.countdown(view.starts_at)}"]
    if view.paused:
        lines = ["⏸ An organiser has put the start on hold."]
    lines += conditions(view.rules)
    field = view.with_presence(Presence.PRESENT, Presence.EXPECTED)
    checking_in = view.stage is Stage.CHECK_IN
    names = (
        wording.name(each) + " ⏳" * (checking_in and each.presence is Presence.EXPECTED)
        for each in field
    )
    limit = f" of {view.rules.size}" * (view.rules.size < MOST_ENTRANTS)
    entered = f"**{len(field)}{limit} entered:** {wording.listed(names, _ROOM_FOR_NAMES)}"
    lines.append(entered if field else "Nobody has entered yet.")
    notes = ["The format will suit the field."] * (view.format is None)
    if checking_in and view.with_presence(Presence.EXPECTED):
        notes.append("⏳ has to check in before the start.")
    elif view.check_in_at and not checking_in:
        notes.append(f"Check-in opens {text.countdown(view.check_in_at)}.")
    return lines + [f"-# {' '.join(notes)}"] * bool(notes)


def conditions(rules: Rules) -> list[str]:
    needs = [f"the role <@&{rules.role_id}>"] * bool(rules.role_id)
    bounds = (("from", rules.min_rating), ("up to", rules.max_rating))
    span = " ".join(f"{word} {value}" for word, value in bounds if value is not None)
    if span or rules.established:
        needs.append(f"{'an established' if rules.established else 'a'} rating {span}".strip())
    lines = [f"For members with {' and '.join(needs)}."] if needs else []
    if rules.repeat:
        lines.append(f"🔁 Held every {'day' if rules.repeat.days == 1 else 'week'}.")
    return lines


def _running(view: Overview) -> list[str]:
    going = text.plural(sum(bout.points is None for bout in view.bouts), "game")
    if view.closing:
        line = f"Finishing, with {going} going"
    elif view.closes_at and not view.paused:
        line = f"Pairing stops {text.countdown(view.closes_at)} · {going} going"
    else:
        line = f"**{view.round_name(view.round)}** · {going} going" if view.bouts else "Pairing…"
    lines = [line, *["⏸ Paused. Games under way go on, and no new ones start."] * view.paused]
    return lines + ["-# You can still join."] * (view.takes_newcomers and not view.closing)
