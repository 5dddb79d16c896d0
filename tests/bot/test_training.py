from matchbox.competition.promotion import Finding, GateReport
from matchbox.db import jobs
from matchbox.db.database import TRAINING
from matchbox.training.nightly import verdicts
from tests.bot.server import private
from tests.nightly.stable import starter

RETRAIN = {"game": "breakout", "agent": "qlearning"}


async def work(server, promote=False):
    """What a worker would write."""
    async with server.env.bot.core.db.write(TRAINING) as tx:
        (job,) = await jobs.unfinished(tx)
        job.worker_id, job.device, job.progress, job.measure = 1, "a GPU", 0.42, "mean score"
        job.curve, job.episodes, job.new_episodes = [[0, 0, 18, 1], [9000, 9, 22, 1]], 31, 7
        if promote:
            report = GateReport("minimax:4", Finding.BETTER, 64, 22.5, 18.5, rating=1300)
            await verdicts.conclude(tx, job, report, starter(), 1)
    await server.wait(12)


async def show_admin_to(server, member):
    commands = {command.name: command for command in await server.env.bot.tree.fetch_commands()}
    server.guild.set_command_permissions(commands["admin"], {member: True})


async def test_one_message_follows_a_run_past_its_token_and_a_restart(server):
    news = server.guild.create_text_channel("news")
    panel = private(await server.slash(server.admin, "admin training"))
    await server.admin.select(panel, [news], custom_id="set_promotions")
    await server.slash(server.admin, "admin retrain", **RETRAIN)
    assert "No worker is running" in server.public()[0].content
    await server.restart(after=20 * 60)
    await work(server)
    assert "on a GPU" in server.public()[0].content and "42%" in server.public()[0].content
    assert "42% on a GPU" in private(await server.slash(server.admin, "admin training")).content

    await work(server, promote=True)
    (message,), (announcement,) = server.public(), server.public(news)
    assert "Promoted" in message.content and "18.0 to 22.0" in message.attachments[0].description
    for fact in ("Breakout Q-learning", "(+60)", "22.5 to the champion's 18.5", "31 member games"):
        assert fact in announcement.content
    await server.slash(server.ann, "agents", game="breakout")
    assert "with 31 games: promoted to v2" in server.public()[-1].content
    assert "from 1240 to 1300" in server.public()[-1].attachments[0].description
    panel = private(await server.slash(server.admin, "admin training"))
    assert "Breakout Q-learning**: promoted to v2" in panel.embeds[0].description
    log = private(await server.tap(server.admin, "Log", on=panel)).content
    assert "asked to retrain" in log and "promoted" in log and news.mention in log


async def test_a_deleted_message_is_posted_again_and_a_cancel_shows_in_it(server):
    await server.slash(server.admin, "admin retrain", **RETRAIN)
    await server.public()[0].delete()
    await work(server)
    assert private(await server.slash(server.admin, "admin cancel")).content == "Cancelled."
    await server.wait(2)
    (message,) = server.public()
    assert "withdrawn" in message.content


async def test_a_slow_request_is_acknowledged_first_and_still_followed(server, monkeypatch):
    monkeypatch.setattr("matchbox.bot.replies._PATIENCE_SECONDS", 0)
    await server.slash(server.admin, "admin retrain", **RETRAIN)
    await work(server)
    (message,) = server.public()
    assert "42%" in message.content


async def test_the_chosen_role_may_retrain_but_not_choose_the_role_or_roll_back(server):
    role = server.guild.create_role("Coaches")
    coach = server.guild.add_member(server.env.create_user("Coach"), roles=[role])
    await show_admin_to(server, coach)
    for name in ("retrain", "training", "cancel"):
        assert "Manage Server" in private(await server.slash(coach, f"admin {name}")).content
    panel = private(await server.slash(server.admin, "admin settings"))
    await server.admin.select(panel, [role], custom_id="set_role")
    assert "Queued" in (await server.slash(coach, "admin retrain")).response.content
    panel = private(await server.slash(coach, "admin settings"))
    assert "Manage Server" in private(await coach.select(panel, [], custom_id="set_role")).content

    for name in ("rollback", "pin"):
        refusal = private(await server.slash(server.admin, f"admin {name}", game="chess"))
        assert "only the bot's owner" in refusal.content
    server.env.bot.application.owner.id = coach.id
    answer = private(await server.slash(coach, "admin pin", game="chess"))
    assert answer.content == "You pinned Chess DQN v1."
