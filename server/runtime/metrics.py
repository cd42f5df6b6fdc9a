"""What `/metrics` reports."""

from prometheus_client import Counter, Gauge, Histogram, Info

from buzzroom.process.version import version

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1)

Info("buzzroom_build", "The version that this node runs.").info({"version": version()})
ROOMS = Gauge("buzzroom_rooms", "Rooms that this node owns.")
STORED_ROOMS = Gauge("buzzroom_stored_rooms", "Rooms in the store.")
CONNECTIONS = Gauge("buzzroom_connections", "WebSockets open on this node.")
RELAYED = Gauge("buzzroom_relayed_connections", "This node's WebSockets whose room another node owns.")
ACTION_LATENCY = Histogram(
    "buzzroom_action_latency_seconds",
    "From a change in a room until it is stored and sent.",
    buckets=_SECONDS,
)
LOOP_LAG = Histogram(
    "buzzroom_event_loop_lag_seconds", "How late the event loop's timers fire.", buckets=_SECONDS
)
STORE_LATENCY = Histogram("buzzroom_store_latency_seconds", "One batch of commits.", buckets=_SECONDS)
STORE_FAILURES = Counter("buzzroom_store_failures", "Times that the store was lost.")
TAPS = Counter("buzzroom_taps", "Taps in verdicts.")
CLAMPED_TAPS = Counter("buzzroom_clamped_taps", "Taps whose claim was not believed in full.")
TAKEOVERS = Counter("buzzroom_takeovers", "Rooms loaded after their owner went without releasing them.")
STALLS = Counter("buzzroom_stalls", "Times that the server stood still for long enough to void races.")
SLOWED = Counter("buzzroom_slowed", "Inputs, reads and requests that waited because they were over budget.")
STORE_FULLNESS = Gauge("buzzroom_store_fullness", "The share of the store's budget that is in use.")
NO_SPARE_COPY = Gauge("buzzroom_no_spare_copy", "1 while a Redis primary has no replica that answers.")
PRIMARIES_DOWN = Gauge("buzzroom_primaries_down", "Primaries of a Redis Cluster that this node cannot reach.")
REFUSALS = Counter("buzzroom_refusals", "Requests and sockets refused by a limit.", ["code"])
