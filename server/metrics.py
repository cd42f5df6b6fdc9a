"""What `/metrics` reports."""

from bisect import bisect_left
from itertools import accumulate

from prometheus_client import REGISTRY, Counter, Gauge
from prometheus_client.core import HistogramMetricFamily
from prometheus_client.registry import Collector

from buzzroom.engine.durations import SECOND

_BOUNDS_US = (1000, 2500, 5000, 10_000, 25_000, 50_000, 100_000, 250_000, SECOND)


class Durations(Collector):
    """A histogram for the event loop's thread alone. The library's takes two locks for each entry."""

    def __init__(self, name: str, about: str) -> None:
        self._name, self._about = name, about
        self._counts, self._sum_us = [0] * (len(_BOUNDS_US) + 1), 0
        REGISTRY.register(self)

    def add(self, duration_us: int) -> None:
        self._counts[bisect_left(_BOUNDS_US, duration_us)] += 1
        self._sum_us += duration_us

    def collect(self) -> list[HistogramMetricFamily]:
        bounds = [*(str(bound_us / SECOND) for bound_us in _BOUNDS_US), "+Inf"]
        buckets = list(zip(bounds, accumulate(self._counts), strict=True))
        return [HistogramMetricFamily(self._name, self._about, buckets, self._sum_us / SECOND)]


ROOMS = Gauge("buzzroom_rooms", "Rooms that this node owns.")
STORED_ROOMS = Gauge("buzzroom_stored_rooms", "Rooms in the store.")
CONNECTIONS = Gauge("buzzroom_connections", "WebSockets open on this node.")
ACTION_LATENCY = Durations(
    "buzzroom_action_latency_seconds", "From a change in a room until it is stored and sent."
)
LOOP_LAG = Durations("buzzroom_event_loop_lag_seconds", "How late the event loop's timers fire.")
STORE_LATENCY = Durations("buzzroom_store_latency_seconds", "One batch of commits.")
STORE_FAILURES = Counter("buzzroom_store_failures", "Times that the store was lost.")
TAPS = Counter("buzzroom_taps", "Taps in verdicts.")
CLAMPED_TAPS = Counter("buzzroom_clamped_taps", "Taps whose claim was not believed in full.")
TAKEOVERS = Counter("buzzroom_takeovers", "Rooms loaded after their owner went without releasing them.")
STALLS = Counter("buzzroom_stalls", "Times that the server stood still for long enough to void races.")
REFUSALS = Counter("buzzroom_refusals", "Requests and sockets refused by a limit.", ["code"])
