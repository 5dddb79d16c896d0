import io

import pytest
from PIL import Image

from tests.bot.server import labels, private
from tests.bot.test_arcade import quit_run


async def answer(server, move):
    await server.slash(server.ann, "move", move=move)


async def test_a_learner_explains_its_moves_in_a_casual_game(server):
    await server.slash(server.ann, "play", game="chess", opponent="DQN", side="white", rated=False)
    assert "No agent has moved" in private(await server.tap(server.ann, "Why?")).content
    await answer(server, "a3")
    await answer(server, "Ra2")
    why = private(await server.tap(server.cat, "Why?"))
    assert (
        "**DQN v1** played" in why.content and "2 of 2" in why.content and "Q-values" in why.content
    )
    assert "Last move a1 to a2" in why.attachments[0].description
    assert "1 of 2" in private(await server.tap(server.cat, "◀", on=why)).content


async def test_minimax_gives_its_line_once_a_rated_game_is_over(server):
    await server.slash(server.ann, "play", game="checkers", opponent="8", side="white")
    await server.tap(server.ann, labels(server.board())[0])
    assert "Why?" not in labels(server.board())
    await server.tap(server.ann, "Resign", on=private(await server.tap(server.ann, "Resign")))
    why = private(await server.tap(server.ann, "Why?"))
    assert "expecting `2. " in why.content
    listing = (await server.slash(server.ben, "agents", game="checkers")).response.content
    assert "**Minimax 8**" in listing and listing.count("1W 0D 0L") == 1
    assert "**Q-learning**" in listing and "neural network" in listing and "· v1 ·" in listing


async def test_a_runs_values_are_drawn_on_the_controller(server):
    view = private(await server.slash(server.ann, "play", game="seaquest", opponent="q-learning"))
    await server.tap(server.ann, labels(view)[0], on=view)
    await server.wait(2)
    await quit_run(server, server.ann)
    why = private(await server.tap(server.ann, "Why?"))
    assert "· 1 of " in why.content and "taps left 60" in why.attachments[0].description
    assert why.attachments[1].description.count(",") == 23


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ({"game": "checkers", "first": "6", "second": "1"}, "Minimax 6 wins"),
        ({"game": "surround"}, "DQN vs 🟠 Q-learning"),
        ({"game": "freeway", "second": "minimax:1"}, "DQN wins"),
        ({"game": "breakout", "first": "qlearning", "classic": True}, "It scored"),
    ],
)
async def test_watching(server, options, says):
    await server.slash(server.ann, "watch", **options)
    show = server.public()[-1]
    assert says in show.content
    assert Image.open(io.BytesIO(await show.attachments[0].read())).n_frames > 5


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ({"game": "chess", "classic": True}, "one set of rules"),
        ({"game": "asterix", "classic": True, "second": "dqn"}, "one player"),
        ({"first": "random"}, "yardstick"),
    ],
)
async def test_a_show_that_cannot_be_put_on_is_refused_in_private(server, options, says):
    assert says in private(await server.slash(server.ann, "watch", **options)).content


async def test_a_review_leads_from_the_graph_to_a_mistake_and_a_second_try(server):
    await server.pair()
    await server.type_moves(["f3", "e5", "g4", "Qh4"])
    summary = private(await server.tap(server.ann, "Review"))
    assert "accuracy" in summary.content and summary.attachments[0].filename == "evaluation.png"
    page = (await server.tap(server.ann, "2. g4??", on=summary)).response.message
    assert "to 0%" in page.content and page.attachments[0].filename == "board.png"
    await server.tap(server.ann, "Try again", on=page)
    assert "casual" in server.board().content and "**Ann** to move" in server.board().content
