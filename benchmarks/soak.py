"""Keeps rooms coming and going for a long time, and watches the server's memory."""

from statistics import linear_regression

from benchmarks.rig import SEATS, Figures, Reading, Sizes, on_server_core, read
from buzzroom.client.load.report import Second
from buzzroom.client.load.run import run_load
from buzzroom.client.load.scenario import Scenario
from buzzroom.client.local_server import local_server

ROOM_LIFE_S = 90
ROOM_TTL_S = 30
POINTS = 20


def soak(sizes: Sizes) -> Figures:
    readings: list[Reading] = []
    rooms, life_s = max(sizes.rooms // 2, 1), min(ROOM_LIFE_S, sizes.soak_s / 4)
    with local_server(launcher=on_server_core(), env={"BUZZROOM_ROOM_TTL_S": str(ROOM_TTL_S)}) as server:

        def note(second: Second) -> None:
            if second.stage == "steady":
                readings.append(read(server.pid))

        scenario = Scenario(
            (server.url,),
            rooms,
            SEATS,
            sizes.soak_s,
            ramp_s=rooms / 20,
            drop_share=0.1,
            turnover_s=life_s,
            keep_rooms=True,
        )
        report = run_load(scenario, note)
    warm = readings[len(readings) // 4 :]
    trend = linear_regression([each.at_s / 60 for each in warm], [each.rss_kib / 1024 for each in warm])
    return {
        "seconds": report.seconds,
        "players": report.connections,
        **{name: report.counts.get(name, 0) for name in ("rooms", "games", "actions", "resumes")},
        "errors": report.error_counts,
        "p99_ms": report.p99_ms,
        "rss_mib_after_warm_up": warm[0].rss_kib / 1024,
        "rss_mib_at_end": warm[-1].rss_kib / 1024,
        "rss_mib_per_minute": trend.slope,
        "rss_mib": [round(each.rss_kib / 1024, 1) for each in readings[:: max(len(readings) // POINTS, 1)]],
        "warnings": report.warnings,
    }
