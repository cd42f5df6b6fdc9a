"""Plays real Caper at party pace against Buzzroom, and reads the servers' CPU and memory meanwhile."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from benchmarks.rig import SEATS, Figures, Reading, Sizes, on_server_core, read
from buzzroom.client.load.report import Report, Second
from buzzroom.client.load.run import run_load
from buzzroom.client.load.scenario import Scenario
from buzzroom.client.local_server import local_server

ROOMS_A_SECOND = 25


@dataclass(frozen=True, slots=True)
class Window:
    """The steady part of a run."""

    report: Report
    seconds: float
    counts: Counter[str]
    cpu_s: tuple[float, ...]
    """For each process that was watched."""
    grown_kib: float
    """Their memory at the end, over what it was with nobody connected."""

    def per_s(self, count: str) -> float:
        return self.counts[count] / self.seconds

    @property
    def cores(self) -> float:
        return sum(self.cpu_s) / self.seconds

    @property
    def us_per_flip(self) -> float:
        return 1e6 * self.cores / self.per_s("flips")

    @property
    def kib_per_player(self) -> float:
        return self.grown_kib / self.report.connections

    def figures(self) -> Figures:
        report = self.report
        return {
            "players": report.connections,
            "flips_per_s": self.per_s("flips"),
            "races_per_s": self.per_s("races"),
            "server_cores": self.cores,
            "all_cpu_us_per_flip": self.us_per_flip,
            "kib_per_player": self.kib_per_player,
            "p50_ms": report.p50_ms,
            "p99_ms": report.p99_ms,
            "max_ms": report.latency.max_ms,
            "verdict_p50_ms": report.verdict_latency.p50_ms,
            "verdict_p99_ms": report.verdict_latency.p99_ms,
            "void_races": report.counts.get("void_races", 0),
            "errors": report.error_counts,
            "generator_cores": report.generator_cpu,
            "warnings": report.warnings,
        }


def play(urls: Sequence[str], pids: Sequence[int], sizes: Sizes, tv_share: float = 0) -> Window:
    idle = [read(pid) for pid in pids]
    readings: list[list[Reading]] = []
    counts: list[Counter[str]] = []

    def note(second: Second) -> None:
        if second.stage == "steady":
            readings.append([read(pid) for pid in pids])
            counts.append(Counter(second.counts))

    scenario = Scenario(
        tuple(urls),
        rooms=sizes.rooms,
        players=SEATS,
        seconds=sizes.warm_up_s + sizes.seconds,
        ramp_s=sizes.rooms / ROOMS_A_SECOND,
        tv_share=tv_share,
    )
    report = run_load(scenario, note)
    if not any(second["flips"] for second in counts[sizes.warm_up_s :]):
        causes = " ".join(report.warnings) or f"Errors: {report.error_counts}"
        raise SystemExit(f"No card was flipped in the measured window. Try fewer --rooms. {causes}")
    first, last = readings[sizes.warm_up_s - 1], readings[-1]
    return Window(
        report,
        seconds=last[0].at_s - first[0].at_s,
        counts=sum(counts[sizes.warm_up_s :], Counter[str]()),
        cpu_s=tuple(end.cpu_s - start.cpu_s for start, end in zip(first, last, strict=True)),
        grown_kib=sum(end.rss_kib - start.rss_kib for start, end in zip(idle, last, strict=True)),
    )


def play_on_sqlite(sizes: Sizes, tv_share: float = 0) -> Window:
    """A fresh server with its default store."""
    with local_server(launcher=on_server_core()) as server:
        return play([server.url], [server.pid], sizes, tv_share)
