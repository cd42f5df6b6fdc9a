"""Which cards a room deals from one game to the next, and in which language."""

from dataclasses import replace

import pytest

from buzzroom.engine import Chance, Deck
from buzzroom.engine.dealing import MARK_LENGTH, MOST_SEEN, draw_pile, with_seen
from buzzroom.engine.evening.names import BOT_NAMES
from buzzroom.engine.games.showdown.bot import PITCHES
from buzzroom.engine.games.showdown.pile import Pile
from buzzroom.engine.room.room import Room
from support.rooms import Night, deck_of

CARDS = [f"card {number}" for number in range(200)]


def dealt(night):
    night.start()
    cards = set(night.rules.table.in_sight(night.rules.round))
    assert night.host.say("end_game") is None
    return cards


def with_upload(night, upload, kind, **fields):
    night.uploads["ours"] = upload
    night.host.say(kind, **fields)


def test_a_rooms_first_game_is_a_plain_sample_dealt_from_a_plain_shuffle():
    """Seeded scripts rely on these very draws."""
    pile, chance = Pile.of("c", draw_pile(CARDS, 50, Chance("1"), "", ())), Chance("1")
    assert (pile.texts, pile.stock) == (chance.sample(CARDS, 50), chance.shuffled(range(50)))


def test_no_card_comes_again_while_the_room_has_unseen_ones():
    night = Night("showdown", 4, deck=deck_of(48, 48, 4))
    games = [dealt(night) for _ in range(4)]
    assert len(set().union(*games)) == sum(map(len, games)) == 100
    assert len(dealt(night)) == 25


def test_a_stored_room_remembers_what_it_has_seen():
    night = Night("showdown", 4)
    dealt(night)
    assert Room.load(night.config, night.stored).match.state.seen == night.room.match.state.seen != ""


def test_the_cards_seen_longest_ago_come_back_first():
    seen = with_seen(with_seen("", CARDS), CARDS[:190])
    assert set(draw_pile(CARDS, 10, Chance("1"), seen, ()).values()) == set(CARDS[190:])


def test_what_a_room_remembers_is_bounded():
    assert len(with_seen("", map(str, range(3 * MOST_SEEN)))) == MOST_SEEN * MARK_LENGTH


def test_own_cards_are_half_of_those_dealt_while_they_last():
    pile = draw_pile(CARDS, 80, Chance("1"), "", set(CARDS[:30]))
    is_own = [card in CARDS[:30] for card in pile.values()]
    assert (sum(is_own[:20]), sum(is_own[:60]), sum(is_own[60:])) == (10, 30, 0)
    assert list(pile) != sorted(pile) == list(range(80))


def test_own_cards_that_have_all_been_seen_are_still_a_quarter_of_those_dealt():
    own = CARDS[:10]
    pile = list(draw_pile(CARDS, 80, Chance("1"), with_seen("", own), set(own)).values())
    assert (sum(card in own for card in pile[:20]), len(set(pile))) == (5, 80)


def test_a_deck_that_lacks_a_kind_is_refused_alone_at_once_and_is_half_of_a_mix():
    night, own = Night("showdown", 4), Deck(challengers=CARDS[:30])
    with_upload(night, own, "use_deck", deck="ours")
    assert (night.host.latest["error"]["code"], night.room.evening.deck) == ("deck_too_small", None)
    with_upload(night, own, "use_deck", deck="ours", mixed=True)
    with_upload(night, own, "start")
    assert len(set(night.rules.table.in_sight(night.rules.round)) & set(CARDS)) == 6


def test_a_mixed_deck_that_is_too_small_alone_stays_mixed():
    night, own = Night("showdown", 4), deck_of(5, 5, 5)
    with_upload(night, own, "use_deck", deck="ours", mixed=True)
    with_upload(night, own, "use_deck", deck="ours")
    assert (night.host.latest["error"]["code"], night.room.evening.deck.mixed) == ("deck_too_small", True)


def test_the_language_is_left_out_while_it_is_english():
    night = Night("showdown").start()
    assert "language" not in night.host.latest["room"]["settings"] | night.host.game


@pytest.mark.parametrize("lesson", [False, True])
def test_the_language_picks_the_deck_and_the_bots_names_and_pitches(lesson):
    class GermanNight(Night):
        def configure(self, games, deck):
            return replace(super().configure(games, deck_of(0, 0, 0)), decks={"de": deck})

    night = GermanNight("showdown", 1, language="de", cases="typed", lesson=lesson)
    for _ in range(2):
        night.host.say("add_bot")
    assert [player["name"] for player in night.host.latest["room"]["players"][1:]] == list(
        BOT_NAMES["de"][:2]
    )
    night.start().host.say("got_it")
    night.wait(s=3)
    while not night.host.game["cases"]:
        night.wait(ms=1000)
    pitches = {
        p.format(pair["challenger"]["text"]) for p in PITCHES["de"] for pair in night.host.game["pairs"]
    }
    assert night.host.game["cases"][0]["text"] in pitches
