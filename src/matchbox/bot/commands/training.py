"""/admin's commands for retraining."""

import discord
from discord import app_commands

from matchbox.bot import replies, text, training_text
from matchbox.bot.client import Commands, Interaction
from matchbox.bot.commands import options
from matchbox.bot.commands.authority import admin, require_admin, require_owner
from matchbox.bot.commands.place import announcing_choice, announcing_menu, require_postable
from matchbox.bot.post import Post
from matchbox.bot.taps import Action
from matchbox.games import find_game
from matchbox.services import audit, bulletins, retraining, servers

_LEARNERS = [
    app_commands.Choice(name="DQN", value="dqn"),
    app_commands.Choice(name="Q-learning", value="qlearning"),
]


@admin.command(description="Retrain an agent now, and follow it in this channel")
@app_commands.describe(game="By default, the one with the most new games", agent="By default, DQN")
@app_commands.autocomplete(game=options.games)
@app_commands.choices(agent=_LEARNERS)
@replies.refusing
async def retrain(interaction: Interaction, game: str | None = None, agent: str = "dqn") -> None:
    await require_admin(interaction)
    require_postable(interaction, "report on training")
    core, person = interaction.client.core, replies.person(interaction)
    chosen = find_game(game) if game else None
    asking = retraining.request(core, person, interaction.channel_id or 0, chosen, agent)
    report = await replies.patiently(interaction, asking, private=False)
    content = training_text.bulletin(report)
    if interaction.response.is_done():
        message_id = (await interaction.edit_original_response(content=content)).id
    else:
        message_id = (await interaction.response.send_message(content)).message_id or 0
    await bulletins.delivered(core, report, content, message_id)


@admin.command(description="Withdraw this server's request to retrain")
@replies.refusing
async def cancel(interaction: Interaction) -> None:
    await require_admin(interaction)
    core, person = interaction.client.core, replies.person(interaction)
    job = await replies.patiently(interaction, retraining.withdraw(core, person))
    reason = "it is part of the night's training" if job.nightly else "another server wants it too"
    await replies.whisper(
        interaction, "Cancelled." if job.verdict else f"Withdrawn. The run goes on, as {reason}."
    )


@admin.command(description="The schedule, the workers, games waiting and past runs")
@replies.refusing
async def training(interaction: Interaction) -> None:
    await require_admin(interaction)
    await _show_panel(interaction)


@admin.command(description="Bot owner only: bring back another version of an agent")
@app_commands.describe(agent="By default, DQN", version="By default, the one before")
@app_commands.autocomplete(game=options.games)
@app_commands.choices(agent=_LEARNERS)
@replies.refusing
async def rollback(
    interaction: Interaction,
    game: str,
    agent: str = "dqn",
    version: app_commands.Range[int, 1] | None = None,
) -> None:
    require_owner(interaction)
    core, person = interaction.client.core, replies.person(interaction)
    rolling = retraining.roll_back(core, person, find_game(game), agent, version)
    done = await replies.patiently(interaction, rolling)
    await replies.whisper(interaction, f"You {done}. Games under way keep their version.")


@admin.command(description="Bot owner only: keep an agent's version, and stop retraining it")
@app_commands.describe(agent="By default, DQN", pinned="False lets it be retrained again")
@app_commands.autocomplete(game=options.games)
@app_commands.choices(agent=_LEARNERS)
@replies.refusing
async def pin(interaction: Interaction, game: str, agent: str = "dqn", pinned: bool = True) -> None:
    require_owner(interaction)
    core, person = interaction.client.core, replies.person(interaction)
    pinning = retraining.pin(core, person, find_game(game), agent, pinned)
    done = await replies.patiently(interaction, pinning)
    await replies.whisper(interaction, f"You {done}.")


async def _show_panel(interaction: Interaction) -> None:
    core, server_id = interaction.client.core, replies.person(interaction).server_id
    channel_id = (await servers.settings(core, server_id)).promotions_channel
    channel = announcing_menu(Action.SET_PROMOTIONS, "Announce promotions in…", channel_id)
    found, rows = await retraining.overview(core), [[channel], [Action.AUDIT.button("Log")]]
    past = discord.Embed(title="Past runs", description=training_text.past_runs(found))
    post = Post(training_text.overview(found, channel_id), rows, embeds=[past])
    await replies.replace(interaction, post)


async def _set_promotions(interaction: Interaction) -> None:
    await require_admin(interaction)
    channel_id = announcing_choice(interaction)
    person = replies.person(interaction)
    await servers.change_settings(
        interaction.client.core, person.server_id, person.user_id, promotions_channel=channel_id
    )
    await _show_panel(interaction)


async def _audit(interaction: Interaction) -> None:
    await require_admin(interaction)
    core, server_id = interaction.client.core, replies.person(interaction).server_id
    entries = await audit.latest(core, server_id)
    await replies.whisper(interaction, text.audit_log(entries))


COMMANDS: Commands = ()
TAPS = {Action.SET_PROMOTIONS: _set_promotions, Action.AUDIT: _audit}
