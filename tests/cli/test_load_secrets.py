"""No secret from a URL, a flag or the environment is in anything that the load tester writes."""

import json
from base64 import b64encode

import apsw
import pytest
from typer.testing import CliRunner

from buzzroom.cli import app
from buzzroom.client import connect, create_room
from buzzroom.server import serving
from support.server import free_port

PASSWORD, KEY, TOKEN = "hunter2", "open-sesame", "from-the-environment"


def load(*flags):
    """Wide, so that no secret could hide by being broken over two lines."""
    env = {"DEPLOY_TOKEN": TOKEN, "COLUMNS": "500"}
    result = CliRunner().invoke(app, ["load", *map(str, flags)], env=env, catch_exceptions=False)
    assert [secret for secret in (PASSWORD, KEY, TOKEN) if secret in result.output] == []
    return result


def with_password(url):
    return url.replace("//", f"//ana:{PASSWORD}@")


def test_a_urls_password_reaches_the_server_but_no_report_and_the_rooms_are_deleted(
    virtual_time, tmp_path, monkeypatch
):
    logins, create_app = set(), serving.create_app

    def noting_logins(*arguments):
        app = create_app(*arguments)

        async def note(scope, receive, send):
            logins.add((scope.get("method", "socket"), dict(scope["headers"])[b"authorization"]))
            await app(scope, receive, send)

        return note

    monkeypatch.setattr(serving, "create_app", noting_logins)
    flags = ("--rooms", 2, "--seconds", 1, "--json", "--html", tmp_path / "page")
    report = json.loads(load("--url", with_password(virtual_time.url), *flags).stdout)
    assert (report["url"], report["errors"], report["warnings"]) == (virtual_time.url, 0, [])
    assert PASSWORD not in (tmp_path / "page").read_text(encoding="utf-8")
    assert (
        apsw.Connection(str(tmp_path / "rooms/rooms.sqlite3")).execute("SELECT count(*) FROM rooms").get == 0
    )
    basic = b"Basic " + b64encode(f"ana:{PASSWORD}".encode())
    assert {("POST", basic), ("socket", basic)} <= logins


@pytest.mark.parametrize(
    "flags",
    [
        "--url http://ana:{password}@{host}",
        "--url http://{password}@{host}",
        "--url http://ana:{password}/more@{host}",
        "--url http://ana:12/{password}@{host}",
        "--url http://ana:{password}#1@{host}",
        "--url http://ana:{password}@[{host}",
        "--url ana:{password}@{host}",
        "--url http://{host}/?token={password}",
        "http://ana:{password}@{host}",
        "--url http://{host} --key {key}é",
        "--url http://{host} --key {key}\n",
        "--url http://{host} --key half {key}",
    ],
)
def test_a_run_that_cannot_start_repeats_no_secret(flags):
    flags = flags.format(password=PASSWORD, key=KEY, host=f"127.0.0.1:{free_port()}")
    result = load(*flags.split(" "))
    assert result.exit_code == 2 and result.stderr


@pytest.mark.parametrize("where", ["async def play(room):\n    ", ""], ids=["in play", "on loading"])
def test_a_scenarios_exception_repeats_no_secret(virtual_time, tmp_path, where):
    failure = f"raise ValueError('tried {KEY}, {PASSWORD} and ' + os.environ['DEPLOY_TOKEN'])"
    (tmp_path / "mine.py").write_text(f"import os\nGAME = 'caper'\n{where}{failure}\n")
    flags = ("--key", KEY, "--scenario", tmp_path / "mine.py", "--rooms", 1, "--seconds", 1, "--json")
    assert "tried ***, *** and ***" in load("--url", with_password(virtual_time.url), *flags).output


def test_a_password_in_an_earlier_releases_report_is_not_passed_on(virtual_time, tmp_path):
    report = json.loads(load("--url", virtual_time.url, "--rooms", 1, "--seconds", 1, "--json").stdout)
    url = with_password(virtual_time.url)
    report |= {"url": url, "error_examples": {"unreachable": f"Could not reach {url}: no answer"}}
    (tmp_path / "old.json").write_text(json.dumps(report))
    assert json.loads(load("--merge", tmp_path / "old.json", "--json").stdout)["url"] == virtual_time.url


@pytest.mark.parametrize("url", ["http://ana:{}@127.0.0.1:{}", "ftp://ana:{}@127.0.0.1:{}"])
async def test_the_clients_own_errors_have_no_password(url):
    url = url.format(PASSWORD, free_port())
    for attempt in (create_room(url, "caper"), connect(url, "ABCD")):
        with pytest.raises(ConnectionError) as failure:
            await attempt
        assert PASSWORD not in str(failure.value)
