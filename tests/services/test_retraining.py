"""Requests, verdicts and versions, with no worker."""

import json
import shutil
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from matchbox.agents.learners.model import Model, starter_card, starter_path
from matchbox.competition.promotion import TRIES, Finding, GateReport
from matchbox.db import champions, episodes, jobs
from matchbox.db.database import TRAINING
from matchbox.db.training_models import Blob, Job, ModelVersion, Verdict
from matchbox.errors import Refusal
from matchbox.games import GAMES
from matchbox.services import audit, bulletins, privacy, retraining, standings
from matchbox.training.nightly import verdicts
from matchbox.training.nightly.night import begin_night
from tests.nightly.stable import SUBJECT, crown, damaged, starter
from tests.services.club import ANN, BEN, CHANNEL

DAY, BREAKOUT = 86400, GAMES["breakout"]
ELSEWHERE = replace(BEN, server_id=5)


async def ask(club, game="breakout", person=ANN):
    return await retraining.request(club.core, person, CHANNEL, GAMES.get(game), "qlearning")


async def conclude(club, finding, model=b"model"):
    async with club.core.db.write(TRAINING) as tx:
        job = (await jobs.unfinished(tx))[0]
        job.device, report = "the CPU", GateReport("minimax:4", finding, 64, 20, 10, rating=1400)
        await verdicts.conclude(tx, job, report, model, club.now)
    return job.verdict


async def meet(club, person=ANN):
    return await club.against("qlearning", person, game="breakout", side="blue")


async def agent_score(club, view, person=ANN):
    await club.run(view, person, ["l1"])
    await club.do_chores()
    return (await club.look(view)).match.players[1].score


async def test_requests_merge_and_each_server_withdraws_only_its_own(club):
    ours, theirs = await ask(club), await ask(club, person=ELSEWHERE)
    assert ours.job.id == theirs.job.id
    with pytest.raises(Refusal, match="still open"):
        await ask(club, "chess")
    assert (await retraining.withdraw(club.core, ANN)).verdict is None
    with pytest.raises(Refusal, match="no request"):
        await retraining.withdraw(club.core, ANN)
    assert not (await bulletins.report(club.core, theirs.id)).is_final
    assert (await retraining.withdraw(club.core, ELSEWHERE)).verdict is Verdict.CANCELLED
    assert (await retraining.overview(club.core)).manual_left == 1800


async def test_all_servers_share_one_days_budget(club):
    for _ in range(3):
        await ask(club)
        await conclude(club, Finding.WORSE)
    with pytest.raises(Refusal, match="used up"):
        await ask(club, person=ELSEWHERE)
    await club.wait(DAY)
    assert (await ask(club)).job.seconds == 600


async def test_a_request_neither_displaces_nor_cancels_the_nights_run(club):
    await club.win(ANN, BEN)
    manual = await ask(club, "surround", ELSEWHERE)
    async with club.core.db.write(TRAINING) as tx:
        await begin_night(tx, club.now + DAY, Random(1))
    assert (await bulletins.report(club.core, manual.id)).ahead == 8
    joined = await ask(club, None)
    assert joined.job.nightly and joined.job.game.name == "chess"
    assert (await retraining.withdraw(club.core, ANN)).verdict is None
    assert sum(job.seconds for job in await club.rows(Job) if job.night) == pytest.approx(7200)


async def test_an_undecided_candidate_is_kept_until_its_last_try(club):
    for count in range(1, TRIES + 1):
        await club.wait(DAY)
        await ask(club)
        verdict = await conclude(club, Finding.UNCLEAR, b"%d" % count)
        kept = [blob.data for blob in await club.rows(Blob) if "model" not in blob.name]
        expected = (Verdict.UNDECIDED, [b"%d" % count]) if count < TRIES else (Verdict.DROPPED, [])
        assert (verdict, kept) == expected


async def test_a_running_game_keeps_its_version_through_promotions_and_pruning(club):
    await crown(club.core.db, damaged())
    before = await meet(club)
    for _ in range(champions.VERSIONS_KEPT + 1):
        await crown(club.core.db, starter(), rating=1240)
    rows = [row for row in await club.rows(ModelVersion) if row.game == "breakout"]
    assert sorted(row.number for row in rows if not row.kept) == [1, 3]
    assert "model/breakout/qlearning/3" not in [blob.name for blob in await club.rows(Blob)]
    after = await meet(club, BEN)
    assert [view.match.players[1].rating for view in (before, after)] == [300, 1240]
    assert await agent_score(club, before) < 8
    shutil.rmtree("club/cache")
    assert await agent_score(club, await meet(club)) > 8


async def test_a_rollback_and_a_pin_stop_the_run_and_are_logged(club):
    await ask(club)
    await conclude(club, Finding.BETTER, damaged())
    table = await standings.leaderboard(club.core, ANN, BREAKOUT)
    assert {row.name: row.rating for row in table.rows}["Q-learning"] == 1400
    request = await ask(club)
    await retraining.roll_back(club.core, BEN, BREAKOUT, "qlearning", None)
    assert (await bulletins.report(club.core, request.id)).job.verdict is Verdict.CANCELLED
    assert (await meet(club)).match.players[1].name == "Q-learning v1"
    with pytest.raises(Refusal, match="that can: v2"):
        await retraining.roll_back(club.core, BEN, BREAKOUT, "qlearning", 9)
    await retraining.pin(club.core, BEN, BREAKOUT, "qlearning", True)
    with pytest.raises(Refusal, match="pinned"):
        await ask(club)

    seen_elsewhere = await audit.latest(club.core, 5)
    assert [entry.text.split()[0] for entry in seen_elsewhere] == ["pinned", "rolled", "promoted"]
    exported = json.loads((await privacy.export(club.core, ANN.user_id)).data)
    assert len(exported["admin_actions"]) == 2
    await privacy.erase(club.core, ANN.user_id)
    log = await audit.latest(club.core, ANN.server_id)
    assert len(log) == 5 and ANN.user_id not in [entry.user_id for entry in log]


@pytest.mark.parametrize(
    ("change", "playing"), [({"rating": 10}, 1), ({"rating": 2000}, 2), ({"encoder": 2}, 2)]
)
async def test_a_new_starter_takes_over_if_stronger_or_needed(club, monkeypatch, change, playing):
    model = Model.load(starter_path(SUBJECT), SUBJECT)
    card = replace(model.card, **change)
    Model(card, model.weights).save(Path("new"))
    for name, real, new in (("path", starter_path, Path("new")), ("card", starter_card, card)):
        monkeypatch.setattr(
            f"matchbox.services.champions.starter_{name}",
            lambda subject, real=real, new=new: new if subject == SUBJECT else real(subject),
        )
    for _ in range(2):
        await club.restart(1)
    assert (await meet(club)).match.players[1].name == f"Q-learning v{playing}"
    assert len(await club.rows(ModelVersion)) == 2 * len(GAMES) + 1


async def test_a_new_starter_must_pass_the_gate_to_replace_a_retrained_champion(club):
    await crown(club.core.db, damaged())
    async with club.core.db.write(TRAINING) as tx:
        (await champions.lineage(tx, "breakout", "qlearning")).starter_digest = "an older one"
    await club.restart(1)
    assert (await meet(club)).match.players[1].name == "Q-learning v2"
    assert [b.data for b in await club.rows(Blob) if "candidate" in b.name] == [starter()]


async def test_new_episodes_take_turns_with_older_ones(club):
    for _ in range(5):
        await club.win(ANN, BEN)
    async with club.core.db.read() as tx:
        ids = [each.id for each in await episodes.for_training(tx, "chess", 1, seen=3)]
    assert ids[:3:2] == [5, 4] and sorted(ids) == [1, 2, 3, 4, 5]
    assert (await retraining.overview(club.core)).waiting == {"Chess": 5}


async def test_a_champion_at_the_foot_of_the_rating_scale_can_be_played(club):
    await crown(club.core.db, damaged(), rating=0)
    assert (await meet(club)).match.players[1].rating == 0
