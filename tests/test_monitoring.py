"""The shipped alert rules and dashboard, against promtool and a running server's metrics."""

import json
import re
import subprocess
from pathlib import Path

import pytest
import yaml
from prometheus_client.parser import text_string_to_metric_families

from support.server import program, running_server
from support.sockets import new_room, request

DEPLOY = Path(__file__).parent.parent / "deploy"
ALERTS = DEPLOY / "prometheus/alerts.yml"
RULES = {rule["alert"]: rule for rule in yaml.safe_load(ALERTS.read_text())["groups"][0]["rules"]}
PANELS = json.loads((DEPLOY / "grafana/dashboard.json").read_text())["panels"]
QUERIES = [target["expr"] for panel in PANELS for target in panel["targets"]]

FLAT, RISING, ONE = "0+0x90", "0+5x90", "1+0x90"


def buckets(name, quick):
    counts = {"0.01": quick, "0.1": FLAT if quick == FLAT else RISING, "1": RISING, "+Inf": RISING}
    return {f'buzzroom_{name}_seconds_bucket{{le="{le}"}}': values for le, values in counts.items()}


HEALTHY = {
    'up{job="buzzroom"}': ONE,
    "buzzroom_store_failures_total": ONE,
    "buzzroom_stalls_total": ONE,
    "buzzroom_store_fullness": FLAT,
    "buzzroom_no_spare_copy": FLAT,
    "buzzroom_primaries_down": FLAT,
    'buzzroom_refusals_total{code="rate_limited"}': RISING,
    'buzzroom_build_info{version="1"}': ONE,
    **buckets("store_latency", RISING),
    **buckets("event_loop_lag", RISING),
}
# What makes each alert fire, and the labels that it then has.
TROUBLE = {
    "BuzzroomHasNoNode": ({'up{job="buzzroom"}': FLAT}, {}),
    "BuzzroomNodeDown": ({'up{job="buzzroom"}': FLAT}, {"job": "buzzroom"}),
    "BuzzroomStoreLost": ({"buzzroom_store_failures_total": RISING}, {}),
    "BuzzroomNoSpareCopy": ({"buzzroom_no_spare_copy": ONE}, {}),
    "BuzzroomPrimaryDown": ({"buzzroom_primaries_down": ONE}, {}),
    "BuzzroomStoreSlow": (buckets("store_latency", FLAT), {}),
    "BuzzroomStoreFilling": ({"buzzroom_store_fullness": ONE}, {}),
    "BuzzroomOverloaded": (buckets("event_loop_lag", FLAT), {}),
    "BuzzroomStalls": ({"buzzroom_stalls_total": RISING}, {}),
    "BuzzroomFull": ({'buzzroom_refusals_total{code="server_full"}': RISING}, {"code": "server_full"}),
    "BuzzroomMixedVersions": ({'buzzroom_build_info{version="2"}': ONE}, {}),
}


def promtool(tmp_path, verb, document):
    (tmp_path / "file.yml").write_text(yaml.safe_dump(document))
    done = subprocess.run(
        [program("promtool"), verb, "rules", tmp_path / "file.yml"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr


def check_alerts(tmp_path, cases):
    # Rules do not run at the very moment of a scrape, which would put one more sample in each range.
    promtool(tmp_path, "test", {"rule_files": [str(ALERTS)], "evaluation_interval": "59s", "tests": cases})


def case(name, series, expected, minute=70):
    return {
        # Prometheus scrapes once a minute unless it is told otherwise.
        "interval": "1m",
        "input_series": [{"series": each, "values": values} for each, values in series.items()],
        "alert_rule_test": [
            {
                "eval_time": f"{minute}m",
                "alertname": name,
                "exp_alerts": expected,
            }
        ],
    }


def test_every_alert_fires_in_its_trouble_and_is_quiet_in_health(tmp_path):
    cases = []
    for name, rule in RULES.items():
        series, labels = TROUBLE[name]
        alert = {"exp_labels": labels | rule["labels"], "exp_annotations": rule["annotations"]}
        cases += [case(name, HEALTHY, []), case(name, HEALTHY | series, [alert])]
    check_alerts(tmp_path, cases)


@pytest.mark.parametrize(("failures", "fires"), [("0 0 0 1+0x20", False), ("0 0 0 240+240x20", True)])
def test_a_lost_store_alerts_within_five_minutes_and_one_hiccup_never(tmp_path, failures, fires):
    name, rule = "BuzzroomStoreLost", RULES["BuzzroomStoreLost"]
    alerts = [{"exp_labels": rule["labels"], "exp_annotations": rule["annotations"]}] * fires
    minutes = [7] if fires else range(15)
    series = {"buzzroom_store_failures_total": failures}
    check_alerts(tmp_path, [case(name, series, alerts, minute) for minute in minutes])


def test_the_dashboards_queries_are_promql(tmp_path):
    queries = [query.replace("$__rate_interval", "1m") for query in QUERIES]
    rules = [{"record": f"panel_{number}", "expr": query} for number, query in enumerate(queries)]
    promtool(tmp_path, "check", {"groups": [{"name": "dashboard", "rules": rules}]})


async def test_a_server_gives_every_metric_that_they_name():
    with running_server(env={"BUZZROOM_MAX_ROOMS": "1"}) as server:
        await new_room(server.url)
        with pytest.raises(AssertionError, match="server_full"):
            await new_room(server.url)
        text = (await request("GET", f"{server.url}/metrics")).text
    given = {sample.name for family in text_string_to_metric_families(text) for sample in family.samples}
    named = set(
        re.findall(r"(?:buzzroom|process)_\w+", " ".join([*QUERIES, *(r["expr"] for r in RULES.values())]))
    )
    assert len(named) > 12 and named <= given
    assert 'buzzroom_refusals_total{code="server_full"} 1' in text
