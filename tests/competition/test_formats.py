from collections import Counter
from dataclasses import replace
from datetime import date
from itertools import combinations
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from matchbox.competition import formats, seasons
from matchbox.competition.formats import knockout
from matchbox.competition.sheet import Bout, Format, NoPairing, Sheet, Tiebreak
from tests.competition.random_events import new_sheet, play_out, with_results
from tests.competition.swiss_check import SAME, UNEXPLAINED, compare

WON, LOST, DRAWN = ((1, 0), True), ((0, 1), True), ((0.5, 0.5), True)


def after(sheet, result):
    """One more batch of pairings, all played."""
    return with_results(replace(sheet, bouts=(*sheet.bouts, *formats.pair(sheet))), result)


def final(sheet, seed, chaos):
    return list(play_out(sheet, Random(seed), chaos))[-1][0]


@pytest.mark.parametrize("format", Format)
@given(st.integers(2, 14), st.integers(1, 4), st.integers(), st.sampled_from([0, 0.1, 0.5]))
def test_any_event_ends_with_nobody_in_two_games_and_points_that_add_up(
    format, field, best_of, seed, chaos
):
    agents = frozenset(range(101, 101 + field // 3))
    start = new_sheet(format, field, best_of=best_of, agents=agents)
    for sheet, bouts in play_out(start, Random(seed), chaos):
        paired = [player for bout in bouts or () for player in bout.players]
        assert len(paired) == len(set(paired)) and not sheet.playing & set(paired)
        assert not any(sheet.away & set(bout.players) for bout in bouts or () if not bout.points)
    for view in (sheet, replace(sheet, bouts=sheet.bouts[: len(sheet.bouts) * (seed % 2)])):
        lines = formats.standings(view)
        assert sorted(line.entrant for line in lines) == sorted(sheet.entrants)
        assert {line.entrant: line.points for line in lines} == view.tally(Bout.points_of)
        assert all(line.place <= row for row, line in enumerate(lines, 1))
        if format is not Format.KNOCKOUT:
            assert [n.points for n in lines] == sorted((n.points for n in lines), reverse=True)


@given(st.integers(3, 16), st.integers(2, 7), st.integers())
def test_a_swiss_has_no_rematch_and_no_second_bye(field, rounds, seed):
    sheet = final(new_sheet(Format.SWISS, field, rounds=rounds), seed, 0.25)
    assert max(Counter(frozenset(bout.players) for bout in sheet.bouts).values()) == 1


def test_a_swiss_with_no_pairing_left_says_so():
    rounds = ["14 36 52", "23 45 61", "12 34 56"]
    bouts = tuple(
        Bout(round, int(pair[0]), int(pair[1]), *WON)
        for round, pairs in enumerate(rounds, 1)
        for pair in pairs.split()
    )
    with pytest.raises(NoPairing, match="rematch"):
        formats.pair(Sheet(Format.SWISS, (1, 2, 3, 4, 5, 6), bouts, rounds=4))


def test_swiss_tiebreaks_are_fides():
    sheet = after(after(new_sheet(Format.SWISS, 4), lambda bout: WON), lambda bout: DRAWN)
    line = formats.standings(sheet)[0]
    assert (line.points, line.place) == (1.5, 1)
    assert list(line.tiebreaks.values()) == [1.5, 2, 1.25, 1]


@pytest.mark.parametrize("field", range(2, 13))
def test_a_round_robin_meets_everyone_with_balanced_sides(field):
    for format, meetings in ((Format.ROUND_ROBIN, 1), (Format.DOUBLE_ROUND_ROBIN, 2)):
        sheet = final(new_sheet(format, field), field, 0)
        games = [bout for bout in sheet.bouts if bout.second]
        met = Counter(tuple(sorted(bout.players)) for bout in games)
        assert met == dict.fromkeys(combinations(sheet.entrants, 2), meetings)
        for entrant in sheet.entrants:
            sides = "".join("wb"[b.first != entrant] for b in games if entrant in b.players)
            assert abs(sides.count("w") - sides.count("b")) <= 2 - meetings
            assert field < 5 or ("www" not in sides and "bbb" not in sides)


def test_a_round_robin_tie_goes_to_whoever_won_their_game():
    beats = {(2, 1), (1, 3), (1, 4), (2, 4), (3, 2), (4, 3)}
    sheet = Sheet(Format.ROUND_ROBIN, (1, 2, 3, 4), rounds=3)
    for _ in range(3):
        sheet = after(sheet, lambda bout: WON if bout.players in beats else LOST)
    lines = formats.standings(sheet)
    assert [(line.entrant, line.place) for line in lines] == [(2, 1), (1, 2), (4, 3), (3, 4)]
    assert lines[0].tiebreaks[Tiebreak.HEAD_TO_HEAD] != lines[1].tiebreaks[Tiebreak.HEAD_TO_HEAD]


def test_a_knockout_gives_its_byes_to_the_top_seeds_and_keeps_them_apart():
    sheet = new_sheet(Format.KNOCKOUT, 6)
    assert [b.players for b in formats.pair(sheet)] == [(101,), (104, 105), (102,), (103, 106)]
    for _ in range(3):
        sheet = after(sheet, lambda bout: WON)
    assert sheet.bouts[-1].players == (101, 102) and not formats.pair(sheet)
    assert [line.place for line in formats.standings(sheet)] == [1, 2, 3, 3, 5, 5]


@pytest.mark.parametrize("best_of", [1, 2, 3, 4])
def test_endless_draws_end_in_one_decider_that_favours_the_higher_seed(best_of):
    sheet = new_sheet(Format.KNOCKOUT, 2, best_of=best_of)
    while formats.pair(sheet):
        sheet = after(sheet, lambda bout: DRAWN)
    assert [bout.first for bout in sheet.bouts] == [*[101, 102, 101, 102][:best_of], 102]
    assert knockout.bracket(sheet)[0][0].winner == 101


def test_a_tie_stops_once_it_cannot_be_saved():
    sheet = new_sheet(Format.KNOCKOUT, 2, best_of=3)
    sheet = after(after(sheet, lambda bout: LOST), lambda bout: WON)
    assert not formats.pair(sheet) and formats.standings(sheet)[0].entrant == 102


def test_whoever_has_gone_through_stays_through_after_a_correction():
    sheet = after(after(new_sheet(Format.KNOCKOUT, 4), lambda bout: WON), lambda bout: None)
    sheet = replace(sheet, bouts=(replace(sheet.bouts[0], points=(0, 1)), *sheet.bouts[1:]))
    assert knockout.bracket(sheet)[1][0].players == [101, 102] and not formats.pair(sheet)


def test_an_arena_waits_briefly_for_a_fresh_opponent_and_uses_agents_only_to_fill_in():
    bouts = (Bout(1, 1, 2, *WON), Bout(2, 3, 4))
    sheet = Sheet(Format.ARENA, (1, 2, 3, 4), bouts, resting=frozenset({1, 2}))
    assert not formats.pair(sheet)
    assert [b.players for b in formats.pair(replace(sheet, resting=frozenset()))] == [(2, 1)]
    mixed = Sheet(Format.ARENA, (1, 2, 3, 4, 5, 6, 7), agents=frozenset({1, 2, 3, 4}))
    assert [set(bout.players) for bout in formats.pair(mixed)] == [{5, 6}, {7, 4}]


@pytest.mark.parametrize("field", [2, 3, 4, 6, 7, 8, 9, 16, 33])
def test_the_default_format_reaches_its_last_round(field):
    for seed in range(5):
        sheet = final(new_sheet(formats.fitting_format(field), field), seed, 0)
        assert sheet.round == sheet.rounds


def test_prizes_close_the_gaps_and_share_ties():
    won = seasons.prizes({1: 2, 2: 4, 3: 4, 4: 9})
    assert list(won.values()) == [(1, 9), (2, 5), (2, 5), (4, 1)]


def test_a_season_is_a_quarter():
    days = date(2027, 3, 31), date(2027, 4, 1), date(2027, 12, 31)
    assert [seasons.season_of(day) for day in days] == ["2027 Q1", "2027 Q2", "2027 Q4"]
    assert [str(seasons.next_season(day)) for day in days[1:]] == ["2027-07-01", "2028-01-01"]


def test_swiss_pairings_are_py4swisss_except_where_fide_has_changed_the_rules():
    verdicts = compare([*range(20), 104, 186])
    assert UNEXPLAINED not in verdicts and verdicts[SAME] > 0.85 * verdicts.total()


def test_a_decider_that_a_correction_makes_needless_does_not_count():
    bouts = (Bout(1, 1, 2, *LOST), Bout(1, 2, 1, *LOST, leg=2))
    assert formats.standings(Sheet(Format.KNOCKOUT, (1, 2), bouts, rounds=1))[0].entrant == 2
