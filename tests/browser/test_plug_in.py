import os
from pathlib import Path

import pytest
from browser import steady_server
from browser.moves import start
from browser.party import open_party
from playwright.async_api import Browser

from support.server import running_server

pytestmark = pytest.mark.asyncio(loop_scope="module")

QUIZ = Path(__file__).parents[2] / "examples" / "quiz-buzzer"


async def test_a_third_partys_game_gets_the_buzzer_the_photo_finish_and_the_podium(
    chromium: Browser, tmp_path: Path
) -> None:
    metadata = tmp_path / "buzzroom_quiz-1.0.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: buzzroom-quiz\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text("[buzzroom.games]\nquiz = buzzroom_quiz:Quiz\n")
    env = {"PYTHONPATH": f"{tmp_path}{os.pathsep}{QUIZ}"}
    with running_server("--testing", env=env, command=steady_server.COMMAND) as server:
        async with open_party(chromium, server.port) as party:
            tv = await party.host("quiz", points=1, pace="instant", display="phones")
            ana = await party.join("Ana")
            await party.extra("Ben")
            await start(tv, ana)
            await tv.press("Open the buzzers")
            await ana.reads("Buzz now!")
            await ana.touch(".buzzer")
            await ana.reads("Ana answers")
            await tv.sees(".photo-finish li")
            assert [tap["reaction_us"] > 0 for tap in ana.sent("tap")] == [True]
            await tv.press("Right")
            await ana.reads("You win!")
