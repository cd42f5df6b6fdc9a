"""Checks one room's views as they come in, and says when the last seat has seen each."""

from typing import Any

from buzzroom.client.load.scripts import Script
from buzzroom.client.load.tally import Recorder
from buzzroom.engine.messages.events import GameView


class Audit:
    def __init__(self, script: Script[Any], recorder: Recorder) -> None:
        self.views: dict[str, GameView] = {}
        """The latest view of each seat that is here."""
        self._script, self._recorder = script, recorder
        self._awaited: dict[str, int] = {}
        """The last `seq` that each seat that is here has seen on its present socket."""
        self._highest: dict[str, int] = {}
        self._unsettled: dict[int, GameView] = {}
        self._settled: GameView | None = None

    def arrive(self, seat: str) -> None:
        self._awaited[seat] = -1
        self.views.pop(seat, None)

    def depart(self, seat: str) -> None:
        self._awaited.pop(seat, None)
        self.views.pop(seat, None)

    def see(self, seat: str, view: GameView) -> None:
        seq = view.seq
        # A seat that resumes is sent its last view again, so only then may `seq` repeat.
        if seq <= self._awaited.get(seat, -1) or seq < self._highest.get(seat, -1):
            self._recorder.tally.error("out_of_order", f"View {seq} came after view {self._highest[seat]}.")
        self._awaited[seat] = self._highest[seat] = seq
        self.views[seat] = view
        settled = self._settled
        if settled and seq <= settled.seq:
            first = settled if seq == settled.seq else view
        else:
            first = self._unsettled.setdefault(seq, view)
        if first is not view and self._script.public(first) != self._script.public(view):
            self._recorder.tally.error("seats_disagree", f"Two seats got different tables as view {seq}.")

    def settle(self) -> list[GameView]:
        """The views that every seat has now seen, oldest first, each given once."""
        low = min(self._awaited.values(), default=-1)
        if not self._unsettled or low < min(self._unsettled):
            return []
        views = [self._unsettled.pop(seq) for seq in sorted(self._unsettled) if seq <= low]
        self._settled = views[-1]
        if self.in_step and (fault := self._script.fault(self.views)):
            self._recorder.tally.error("cards_not_conserved", fault)
        return views

    @property
    def in_step(self) -> bool:
        """Whether all seats that are here have seen the latest view."""
        return not self._unsettled and 0 < len(self.views) == len(self._awaited)
