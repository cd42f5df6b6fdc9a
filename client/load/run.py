"""Runs a scenario, in this process or in several, and gathers the report."""

import multiprocessing
import signal
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection

from buzzroom.client.crowd import run_crowd
from buzzroom.client.load.report import Ledger, Report, Second
from buzzroom.client.load.scenario import Scenario
from buzzroom.client.load.tally import Tally
from buzzroom.client.load.worker import Worker
from buzzroom.client.refused import Refused

CLEAN_UP_S = 60


def run_load(scenario: Scenario, on_second: Callable[[Second], object] = lambda second: None) -> Report:
    """Raises `Refused` or `ConnectionError` if not even one room can be opened."""
    ledger = Ledger(scenario)

    def enter(*tallies: Tally) -> None:
        on_second(ledger.add(tallies))

    count = min(scenario.processes, scenario.rooms)
    if count == 1:
        run_crowd(Worker(scenario, scenario.rooms, enter).run())
        return ledger.report()
    context, pipes, processes = multiprocessing.get_context("spawn"), [], []
    try:
        for index in range(count):
            ours, theirs = context.Pipe(duplex=False)
            rooms = len(range(index, scenario.rooms, count))
            process = context.Process(target=_work, args=(scenario, rooms, theirs), daemon=True)
            process.start()
            theirs.close()
            pipes.append(ours)
            processes.append(process)
        _gather(pipes, enter)
    finally:
        # A worker that finds its pipe closed deletes its rooms, and ends.
        for pipe in pipes:
            pipe.close()
        for process in processes:
            process.join(CLEAN_UP_S)
            process.terminate()
            process.join()
    return ledger.report()


def _gather(pipes: Sequence[Connection], enter: Callable[..., None]) -> None:
    """Lines the workers' seconds up by stage, since one may finish its ramp before another."""
    heads = [_receive(pipe) for pipe in pipes]
    while any(head.stage != "drain" for head in heads):
        stage = "ramp" if any(head.stage == "ramp" for head in heads) else "steady"
        enter(*(head for head in heads if head.stage == stage))
        heads = [
            _receive(pipe) if head.stage == stage else head for pipe, head in zip(pipes, heads, strict=True)
        ]
    enter(*heads)


def _receive(pipe: Connection) -> Tally:
    try:
        news: Tally | Exception = pipe.recv()
    except EOFError:
        raise ConnectionError("One of the generator's processes died.") from None
    if isinstance(news, Exception):
        raise news
    return news


def _work(scenario: Scenario, rooms: int, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        run_crowd(Worker(scenario, rooms, pipe.send).run())
    except (Refused, ConnectionError) as error:
        with suppress(OSError):
            pipe.send(error)
