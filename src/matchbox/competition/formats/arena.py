"""No rounds: whoever is free is paired with the nearest on points. Each game is its own round."""

from matchbox.competition.sheet import Bout, Line, Sheet, Tiebreak, places


def pair(sheet: Sheet) -> list[Bout]:
    """Agents only fill in. Left to play each other, they would outscore anyone by speed alone."""
    points, busy = sheet.tally(Bout.points_of), sheet.playing
    starts = sheet.tally(lambda bout, entrant: 1 if entrant == bout.first else -1)
    latest = {player: bout for bout in sheet.bouts for player in bout.players}
    seed = {entrant: n for n, entrant in enumerate(sheet.entrants)}
    free = sorted((each for each in sheet.present if each not in busy), key=lambda e: -points[e])
    people = [each for each in free if each not in sheet.agents]
    agents = [each for each in free if each in sheet.agents]
    may_wait = any(each not in sheet.agents for each in busy) or len(people) > 2

    bouts: list[Bout] = []
    while people:
        player = people.pop(0)
        last = latest[player].players if player in latest else ()
        candidates = people + sorted(agents, key=lambda agent: abs(seed[agent] - seed[player]))
        others = [each for each in candidates if each not in last]
        if not others and not (may_wait and player in sheet.resting):
            others = candidates
        if others:
            opponent = others[0]
            (agents if opponent in sheet.agents else people).remove(opponent)
            first, second = sorted((player, opponent), key=starts.__getitem__)
            bouts.append(Bout(sheet.round + len(bouts) + 1, first, second))
    return bouts


def standings(sheet: Sheet) -> list[Line]:
    points, games = sheet.tally(Bout.points_of), sheet.tally(lambda bout, entrant: 1)
    wins = sheet.tally(lambda bout, entrant: bout.points_of(entrant) == 1)
    # Staying out of every game must not rank above playing and losing.
    ranked = places(sheet.entrants, lambda e: (points[e], games[e] > 0, -games[e], wins[e]))
    return [
        Line(e, place, points[e], {Tiebreak.FEWER_GAMES: games[e], Tiebreak.WINS: wins[e]})
        for e, place in ranked.items()
    ]
