"""Runs a scenario, in this process or in several, and gathers the report."""

import multiprocessing
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from typing import get_args

from buzzroom.client.crowd import run_crowd
from buzzroom.client.load.ledger import Ledger
from buzzroom.client.load.report import Report, Second
from buzzroom.client.load.scenario import Scenario
from buzzroom.client.load.switchboard import STOP_SIGNALS, Switchboard
from buzzroom.client.load.tally import Stage, Tally
from buzzroom.client.load.worker import Worker
from buzzroom.client.refused import Refused

CLEAN_UP_S = 60


def run_load(
    scenario: Scenario,
    on_second: Callable[[Second], object] = lambda second: None,
    board: Switchboard | None = None,
) -> Report:
    """Raises `Refused` or `ConnectionError` if not even one room can be opened. `board` can stop it early."""
    ledger, board = Ledger(scenario), board or Switchboard(scenario.workers)

    def enter(*tallies: Tally) -> None:
        second = ledger.add(tallies)
        # A terminal that has closed must not keep the rooms from being deleted.
        with suppress(OSError):
            on_second(second)

    if scenario.workers == 1:
        _work(scenario, 0, board, enter)
    else:
        with _workers(scenario, board) as pipes:
            _gather(pipes, board, enter)
    return ledger.report(board.signalled)


def _work(scenario: Scenario, index: int, board: Switchboard, emit: Callable[[Tally], None]) -> None:
    try:
        run_crowd(Worker(scenario, index, board, emit).run())
    except (Refused, ConnectionError):
        raise
    except Exception as error:
        board.stop()
        emit(_failure(f"{type(error).__name__}: {error}"))


def _failure(message: str) -> Tally:
    tally = Tally("drain", ending="generator_failed")
    tally.error("generator_failed", message)
    return tally


@contextmanager
def _workers(scenario: Scenario, board: Switchboard) -> Iterator[list[Connection]]:
    context, pipes, processes = multiprocessing.get_context("spawn"), [], []
    try:
        with _signals_held():
            for index in range(scenario.workers):
                ours, theirs = context.Pipe(duplex=False)
                process = context.Process(target=_work_apart, args=(scenario, index, board, theirs))
                process.start()
                theirs.close()
                pipes.append(ours)
                processes.append(process)
        yield pipes
    finally:
        board.stop()
        for pipe in pipes:
            pipe.close()
        for process in processes:
            process.join(CLEAN_UP_S)
            process.kill()
            process.join()


@contextmanager
def _signals_held() -> Iterator[None]:
    """A new process inherits the hold, so no signal can end it while it is still importing."""
    if sys.platform == "win32":
        yield
        return
    # Starting the tracker lifts any hold.
    resource_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _work_apart(scenario: Scenario, index: int, board: Switchboard, pipe: Connection) -> None:
    def emit(news: Tally | Exception) -> None:
        try:
            pipe.send(news)
        except OSError:
            # The first process was killed. The rooms can still be deleted.
            board.stop()

    # A signal to the whole group is the first process's to take.
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    try:
        _work(scenario, index, board, emit)
    except (Refused, ConnectionError) as error:
        emit(error)


def _gather(pipes: Sequence[Connection], board: Switchboard, enter: Callable[..., None]) -> None:
    """Lines the workers' seconds up by stage, since one may start its ramp before another."""
    heads = [_receive(pipe, board) for pipe in pipes]
    while (stage := min((head.stage for head in heads), key=get_args(Stage).index)) != "drain":
        enter(*(head for head in heads if head.stage == stage))
        heads = [
            _receive(pipe, board) if head.stage == stage else head
            for pipe, head in zip(pipes, heads, strict=True)
        ]
    enter(*heads)


def _receive(pipe: Connection, board: Switchboard) -> Tally:
    try:
        news: Tally | Exception = pipe.recv()
    except (EOFError, OSError):
        board.stop()
        return _failure("One of the generator's processes died. Its rooms stay until they expire.")
    if isinstance(news, Exception):
        raise news
    return news
