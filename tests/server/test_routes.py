import gzip
import io
import json

import httpx
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from buzzroom.server.addresses import listening_addresses, rank_interfaces
from buzzroom.server.rooms import codes
from buzzroom.server.settings import ServerSettings
from support.sockets import Phone, bearer, new_room, play_all, replay_of, request, table


async def test_a_room_is_made_and_found_however_its_code_is_typed(server):
    room = await new_room(server.url, "showdown", laps=2)
    code = room["code"]
    assert room["join_url"] == f"{server.url}/?room={code}"
    for typed in (code, code.lower(), f" {code[:2]} {code[2:]} "):
        found = (await request("GET", f"{server.url}/api/rooms/{typed}")).json()
        assert (found["code"], found["game"], found["phase"]) == (code, "showdown", "lobby")
    async with Phone(server.url, code.lower()) as phone:
        assert (await phone.join(name="Sam")).room["settings"]["laps"] == 2


def test_codes_have_no_look_alikes_and_no_rude_words():
    made = {codes.new_code() for _ in range(20_000)}
    assert not set("".join(made)) & set("AEIOUYLQ0123456789")
    assert not [code for code in made if any(rude in code for rude in ("FCK", "KKK", "CNT", "WTF", "SHT"))]
    assert [codes.read_code(typed) for typed in (" 8c 0z", "b-c-o-2", "BCD", "BCD1")] == [
        "BCDZ",
        "BCDZ",
        None,
        None,
    ]


@pytest.mark.parametrize("code", ["XXXX", "nonsense!", "%00"])
async def test_a_wrong_code_gets_one_clear_answer(server, code):
    answer = await request("GET", f"{server.url}/api/rooms/{code}")
    assert (answer.status_code, answer.json()["code"]) == (404, "no_such_room")
    async with Phone(server.url, code) as phone:
        await phone.say("join", name="Sam")
        assert await phone.refusal() == ("no_such_room", 4004)


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ({"game": "chess"}, "no_such_game"),
        ({"game": "caper", "settings": {"timing": "fair"}}, "bad_settings"),
        ({"game": "caper", "settings": {"seed": "x"}}, "bad_settings"),
        ({"settings": {}}, "malformed"),
        ({"game": "x" * 5000}, "too_large"),
    ],
)
async def test_a_bad_room_is_refused(server, body, code):
    answer = await request("POST", f"{server.url}/api/rooms", json=body)
    assert (answer.is_client_error, answer.json()["code"]) == (True, code)


async def test_a_seed_needs_a_testing_server(server, serving):
    async def contest():
        async with table(server.url, game="showdown", seed=5) as phones:
            return phones[1].game["contest"], phones[1].game["hand"]

    assert await contest() == await contest()
    async with serving() as node:
        answer = await request(
            "POST", f"{node.url}/api/rooms", json={"game": "caper", "settings": {"seed": 5}}
        )
    assert (answer.status_code, answer.json()["code"]) == (422, "bad_settings")


def test_the_address_for_phones_is_the_wifi_and_not_a_vpn_or_a_bridge():
    adapters = [("lo", "127.0.0.1"), ("docker0", "172.17.0.1"), ("utun3", "10.8.0.2"), ("en1", "169.254.3.3")]
    adapters += [("VirtualBox Host-Only Ethernet Adapter", "192.168.56.1"), ("wlan0", "10.0.0.23")]
    assert rank_interfaces(adapters) == ["10.0.0.23", "192.168.56.1", "10.8.0.2", "172.17.0.1"]


async def test_a_host_on_localhost_gets_this_machines_addresses_and_a_phone_keeps_its_own(serving):
    async with serving(host="0.0.0.0") as node:
        port = int(node.url.rpartition(":")[2])
        local = await request("GET", f"{node.url}/api/server", headers={"Host": f"localhost:{port}"})
        phone = await request("GET", f"{node.url}/api/server", headers={"Host": "192.168.1.9:8000"})
        qr = await request("GET", f"{node.url}/api/rooms/{(await new_room(node.url))['code']}/qr.svg")
    assert local.json()["addresses"] == listening_addresses(ServerSettings(), port)
    assert (phone.json()["addresses"], phone.json()["local"]) == (["http://192.168.1.9:8000"], True)
    assert qr.text.startswith("<svg")


async def test_under_a_root_path_it_works_whether_or_not_the_proxy_strips_it(serving):
    async with serving(root_path="games/", public_url="https://party.example.org") as node:
        for url in (node.url, f"{node.url}/games"):
            room = await new_room(url)
            assert room["join_url"] == f"https://party.example.org/games/?room={room['code']}"
            assert (await request("GET", f"{url}/")).is_success
            async with Phone(url, room["code"]) as phone:
                assert await phone.join(name="Sam")


async def test_the_page_has_a_strict_policy_and_files_are_compressed_and_cached(server):
    page = await request("GET", server.url)
    policy = page.headers["content-security-policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy
    assert page.num_bytes_downloaded == len(gzip.compress(page.content))
    assert (
        await request("GET", server.url, headers={"If-None-Match": page.headers["etag"]})
    ).status_code == 304
    for path in ("__init__.py", "..%2Fserver%2Fapp.py"):
        assert (await request("GET", f"{server.url}/static/{path}")).status_code == 404


async def test_the_schema_names_every_message(server):
    definitions = (await request("GET", f"{server.url}/api/schema")).json()["$defs"]
    assert definitions["Tap"]["required"] == ["type", "flip", "action"]
    assert {"$ref": "#/$defs/ShowdownView"} in definitions["Event"]["anyOf"]


async def test_a_deck_is_uploaded_played_and_exported_by_the_host_alone(server):
    rows = [f"{kind};Käse {kind} {n}" for kind in ("challenger", "twist", "contest") for n in range(12)]
    file = "\r\n".join(["type;text", *rows, "twist;=1+1", rows[0]]).encode("cp1252")
    async with table(server.url, game="showdown", start=False) as (host, guest, _):
        url = f"{server.url}/api/rooms/{host.code}"
        refused = [
            await request("POST", f"{url}/decks", content=file, headers=h) for h in ({}, bearer(guest))
        ]
        assert [answer.status_code for answer in refused] == [401, 403]
        for body, code in ((b"", "bad_deck"), (b"x" * 3_000_000, "too_large")):
            assert (await request("POST", f"{url}/decks", content=body, headers=bearer(host))).json()[
                "code"
            ] == code
        upload = (await request("POST", f"{url}/decks", content=file, headers=bearer(host))).json()
        assert ["guessed" in note for note in upload["notes"]] == [True, False]
        await host.say("use_deck", deck="unknown")
        assert (await host.hear("error"))["code"] == "no_such_deck"
        await host.say("use_deck", deck=upload["id"])
        await host.say("start")
        hand = (await guest.hear("game"))["hand"]
        assert all(card["text"].startswith("Käse") for card in hand["challengers"])
        exported = await request("GET", f"{url}/deck.xlsx", headers=bearer(host))
    cells = [cell for row in openpyxl.load_workbook(io.BytesIO(exported.content)).active for cell in row]
    assert [cell.data_type for cell in cells if cell.value == "=1+1"] == ["s"]
    assert (await request("GET", f"{server.url}/api/deck-template.csv")).is_success


async def test_the_export_and_the_template_follow_the_rooms_language(server):
    async with table(server.url, game="showdown", start=False) as (host, _, _):
        await host.say("configure", settings={"language": "de"})
        while "language" not in (await host.hear("room"))["settings"]:
            pass
        url = f"{server.url}/api/rooms/{host.code}/deck.csv"
        exported = await request("GET", url, headers=bearer(host))
        unknown = await request("GET", f"{url}?id=unknown", headers=bearer(host))
    assert "Herausforderer;Ein beleidigter Gartenzwerg" in exported.text
    assert unknown.json()["code"] == "no_such_deck"
    assert "giro;en bata" in (await request("GET", f"{server.url}/api/deck-template.csv?language=es")).text


async def test_a_replay_comes_after_the_game_and_holds_no_secret(server):
    async with table(server.url, game="showdown", players=4, seed=987654321) as phones:
        early = await request(
            "GET", f"{server.url}/api/rooms/{phones[0].code}/replays/1", headers=bearer(phones[0])
        )
        assert early.json()["code"] == "no_such_replay"
        await play_all(phones)
        replay = await replay_of(server.url, phones[1])
    views = [message for phone in phones for message in phone.heard if message["type"] == "game"]
    held = {card["text"] for view in views for cards in view["hand"].values() for card in cards}
    shown = {
        pair[kind]["text"] for view in views for pair in view["pairs"] for kind in ("challenger", "twist")
    }
    text = json.dumps(replay.json())
    assert {card for card in held if json.dumps(card) in text} == shown != held
    assert not [secret for secret in ("987654321", *(phone.token for phone in phones)) if secret in text]
    assert replay.json()["entries"][0]["message"]["phase"] == "playing"
    assert replay.json()["entries"][-1]["message"]["phase"] == "over"


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=6),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["game", "settings", "seed"]), inner)
    ),
)
PATHS = [
    "api/rooms",
    "api/rooms/{}",
    "api/rooms/ROOM/decks",
    "api/rooms/ROOM/packs",
    "api/rooms/ROOM/pack.{}",
    "api/rooms/ROOM/media/{}",
    "api/rooms/ROOM/reports/{}.xlsx",
    "api/rooms/ROOM/deck.{}",
    "api/rooms/ROOM/replays/{}",
]
PATHS += [
    "api/rooms/ROOM/qr.svg?address={}",
    "api/deck-template.{}",
    "api/server",
    "static/{}",
    "ws/{}",
    "{}",
]
HEADERS = st.dictionaries(
    st.sampled_from(["Host", "Origin", "Authorization", "Buzzroom-Key", "X-Forwarded-For", "Content-Type"]),
    st.sampled_from([b"[", b"[::1]:x", b"http://[", b"Bearer \xff", b"a:b:c", b"null", b"\xe9"]),
)


def test_no_request_gets_a_500_or_changes_a_room(server):
    with httpx.Client(base_url=server.url, trust_env=False) as http:
        code = http.post("api/rooms", json={"game": "caper"}).json()["code"]
        before = http.get(f"api/rooms/{code}").json()

        @settings(max_examples=400)
        @given(
            st.sampled_from(["GET", "POST", "PUT"]),
            st.sampled_from(PATHS),
            st.binary(max_size=6) | st.sampled_from([b"-1", b"9" * 5000]),
            st.binary(max_size=20)
            | JSON.map(json.dumps)
            | JSON.map(lambda s: json.dumps({"game": "caper", "settings": s})),
            HEADERS,
        )
        def send(method, path, part, body, headers):
            path = path.replace("ROOM", code).format("".join(f"%{byte:02x}" for byte in part))
            assert http.request(method, path, content=body, headers=headers).status_code < 500

        send()
        assert http.get(f"api/rooms/{code}").json() == before
    assert "Traceback" not in server.log


async def test_the_routes_are_described_as_openapi(server):
    paths = (await request("GET", f"{server.url}/openapi.json")).json()["paths"]
    assert "game" in str(paths["/api/rooms"]["post"]["requestBody"])
    assert paths["/api/rooms/{code}/replays/{number}"]["get"]["security"] == [{"HTTPBearer": []}]


async def test_real_answers_have_just_the_fields_that_openapi_gives_them(server):
    document = (await request("GET", f"{server.url}/openapi.json")).json()

    def check(value, schema):
        if "$ref" in schema:
            schema = document["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
            assert set(schema["required"]) <= set(value) <= set(schema["properties"])
            for name, part in value.items():
                check(part, schema["properties"][name])
        for item in value if "items" in schema else ():
            check(item, schema["items"])

    code = (await new_room(server.url))["code"]
    for method, path, status, body in (
        ("get", "/api/server", "200", None),
        ("post", "/api/rooms", "201", {"game": "caper"}),
        ("post", "/api/rooms", "4XX", {}),
        ("get", "/api/rooms/{code}", "200", None),
        ("delete", "/api/rooms/{code}", "4XX", None),
    ):
        answer = await request(method, server.url + path.format(code=code), json=body)
        schema = document["paths"][path][method]["responses"][status]["content"]["application/json"]["schema"]
        assert "$ref" in schema and answer.status_code // 100 == int(status[0])
        check(answer.json(), schema)


async def test_a_guest_on_the_home_network_is_offered_the_laptops_name(serving, monkeypatch):
    monkeypatch.setattr("socket.gethostname", lambda: "Anas-MacBook.lan")
    async with serving(host="0.0.0.0") as node:
        answers = [
            (await request("GET", f"{node.url}/api/server", headers={"Host": "192.168.1.20", **more})).json()
            for more in ({}, {"X-Forwarded-For": "10.0.0.9"})
        ]
    assert [each["by_name"] for each in answers] == [
        node.url.replace("127.0.0.1", "anas-macbook.local"),
        None,
    ]
