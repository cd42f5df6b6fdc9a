"""Tells a server that has died or hangs from one that merely has nothing to say."""

import asyncio

from buzzroom.client.load.scenario import Scenario
from buzzroom.client.load.tally import Recorder
from buzzroom.client.rooms import is_alive


async def until_server_is_gone(scenario: Scenario, recorder: Recorder) -> None:
    """Returns once no node has sent a frame or answered `/livez` for `give_up_after_s`.

    Silence is counted in rounds, so that a generator that stood still does not blame the server for it.
    """
    silent_rounds, probes = 0, list[asyncio.Task[bool]]()
    try:
        while silent_rounds < scenario.give_up_after_s:
            frames = recorder.frames
            await asyncio.sleep(1)
            if recorder.frames > frames or any(probe.done() and probe.result() for probe in probes):
                silent_rounds = 0
            else:
                silent_rounds += 1
            probes = [probe for probe in probes if not probe.done()]
            if silent_rounds:
                probes += [asyncio.create_task(is_alive(url, scenario.key)) for url in scenario.urls]
    finally:
        for probe in probes:
            probe.cancel()
