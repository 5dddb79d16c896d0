from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from matchbox.errors import Refusal
from matchbox.services.tournaments.times import Repeat, read_length, read_start

ZONE = ZoneInfo("America/New_York")
FRIDAY_NOON = datetime(2027, 1, 8, 12, tzinfo=ZONE).timestamp()


def local(time):
    return f"{datetime.fromtimestamp(time, ZONE):%m-%d %H:%M}"


@pytest.mark.parametrize(
    ("texts", "meanings"),
    [
        ("20:00|8pm|8 PM|8:00 p.m.|20.00|at 20|tonight 8|today at 8pm|２０:００", "01-08 20:00"),
        (
            "Friday 20:00|fri 8pm|8pm on Friday|this friday, 8pm|in 8 hours|Fri 8 Jan 8pm",
            "01-08 20:00",
        ),
        ("in 30 minutes|30m|30 min|half an hour|in 0,5 h|12:30pm|17:30 UTC", "01-08 12:30"),
        ("tomorrow 7.30pm|19:30 tomorrow|sat 19h30|Saturday evening 7:30", "01-09 19:30"),
        ("09:00|9am|tomorrow 9 am|in 21 hours", "01-09 09:00"),
        ("midnight|friday midnight|24:00|00:00", "01-09 00:00"),
        ("friday 11am|next friday 11:00am|<t:1800028800:F>", "01-15 11:00"),
        ("14 March 19:30|March 14th at 7:30pm|2027-03-14 19:30|2027-03-14T19:30", "03-14 19:30"),
        ("14/3 19:30|3/14 19:30|14.03.2027 19:30|7:30pm 14 mar 2027|14.3. 19:30", "03-14 19:30"),
        ("tomorrow afternoon 12:30", "01-09 12:30"),
        ("Friday night at 1|tonight at 1am|tomorrow morning at 1", "01-09 01:00"),
        ("8:00|8", "01-08 20:00, 01-09 08:00"),
        ("20h", "01-08 20:00, 01-09 08:00"),
        ("2/3 18:00", "02-03 18:00, 03-02 18:00"),
        ("next monday noon", "01-11 12:00, 01-18 12:00"),
    ],
)
def test_a_start_is_read_as_people_type_it(texts, meanings):
    for text in texts.split("|"):
        found = read_start(text, FRIDAY_NOON, ZONE)
        assert ", ".join(local(start.at) for start in found) == meanings, text
        assert not any(start.repeat for start in found)


@pytest.mark.parametrize(
    ("texts", "first", "days"),
    [
        (
            "every Friday at 20:00|fridays 8pm|weekly 20:00|every week on fri 20:00",
            "01-08 20:00",
            7,
        ),
        ("every day at 20:00|daily 8pm|every night at 8", "01-08 20:00", 1),
        ("each Tuesday 20:00|tues 8pm weekly", "01-12 20:00", 7),
    ],
)
def test_a_start_can_recur(texts, first, days):
    for text in texts.split("|"):
        (start,) = read_start(text, FRIDAY_NOON, ZONE)
        assert (local(start.at), start.repeat) == (first, Repeat(days, "20:00:00")), text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("friday", "a day and a time"),
        ("25:00", "could not read"),
        ("30 February 20:00", "could not read"),
        ("Monday 9 Jan 20:00", "could not read"),
        ("every 2 weeks at 20:00", "could not read"),
        ("every 2h", "every day or every week"),
        ("8pm EST", "could not read"),
        ("today 9am", "has passed"),
        ("2026-12-01 20:00", "has passed"),
        ("in 100 days", "90 days"),
        ("every friday 20:00 utc", "leave out UTC"),
        ("8" * 5000, "too long"),
    ],
)
def test_a_bad_start_is_refused_with_its_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        read_start(text, FRIDAY_NOON, ZONE)


@pytest.mark.parametrize(("at", "day"), [("02:30", (3, 14)), ("01:30", (11, 7))])
def test_a_time_that_is_skipped_or_repeated_comes_exactly_once(at, day):
    now = datetime(2027, *day, tzinfo=ZONE).timestamp() - 2 * 86_400
    ((time, repeat),) = read_start(f"every day at {at}", now, ZONE)
    starts = [time] + [time := repeat.after(time, time, ZONE) for _ in range(4)]
    assert [datetime.fromtimestamp(t, ZONE).day - day[1] for t in starts] == [-2, -1, 0, 1, 2]
    assert local(starts[-1]).endswith(at)


def test_a_length_is_minutes_unless_it_says_otherwise():
    lengths = ["5", "+5 min", "1h30", "1 hour and 30 minutes", "a day"]
    assert list(map(read_length, lengths)) == [300, 300, 5400, 5400, 86_400]
    with pytest.raises(Refusal, match="length of time"):
        read_length("0")


WORDS = "every next in at friday march tomorrow noon pm a h m 0 8 24 31 2027 9999 : / . - utc ٣ ²"


@given(st.lists(st.lists(st.sampled_from([*WORDS.split(), " ", " "]), max_size=8), max_size=40))
def test_any_text_gives_a_future_start_or_a_refusal(texts):
    for words in texts:
        try:
            assert all(s.at > FRIDAY_NOON for s in read_start("".join(words), FRIDAY_NOON, ZONE))
        except Refusal as refusal:
            assert str(refusal)
