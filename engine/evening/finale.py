"""The close of an evening: its champion, and a few awards from its records."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

from buzzroom.engine.evening.evening import Evening
from buzzroom.engine.evening.feats import Feat
from buzzroom.engine.messages.events import Finale, Honour, Standing

MOST_CHAMPIONS = 12
MOST_AWARDS = 6
# What more than so many share, or what happened only once, is no distinction.
MOST_SHARING, LEAST_COUNT = 3, 2


def finale(evening: Evening, ranked: Sequence[Standing], of_reflexes: Collection[str]) -> Finale:
    """`of_reflexes` are the games whose races take no thought."""
    totals, guests = evening.past.totals, evening.guests
    people = {each.id: each for each in ranked if not (each.id in totals and totals[each.id].is_bot)}
    best = min((each.place for each in people.values()), default=0)
    champions = [guest for guest, each in people.items() if each.place == best][:MOST_CHAMPIONS]
    awards = list(_awards(evening, people, of_reflexes))[:MOST_AWARDS]
    named = [*champions, *(guest for award in awards for guest in award.guests)]
    names = {guest: people[guest].name or guests[guest].name for guest in named}
    return Finale(games=evening.past.games, champions=champions, awards=awards, names=names)


def _awards(
    evening: Evening, people: Mapping[str, Standing], of_reflexes: Collection[str]
) -> Iterator[Honour]:
    by_game: dict[str, dict[str, Feat]] = {}
    for (game, entry), feat in evening.past.feats.of.items():
        if (guest := evening.resolve(entry)) in people:
            feats = by_game.setdefault(game, {})
            feats[guest] = feats.get(guest, Feat()).joined_with(feat)
    races = [feats for game, feats in by_game.items() if game in of_reflexes]

    def counts(of: Callable[[Feat], int], games: Collection[dict[str, Feat]]) -> Counter[str]:
        return sum(
            (Counter({guest: of(feat) for guest, feat in feats.items()}) for feats in games), Counter()
        )

    hands = sorted((feat.best_us, guest) for feats in races for guest, feat in feats.items() if feat.best_us)
    if hands:
        yield Honour(kind="quickest_hand", guests=[hands[0][1]], value=hands[0][0])
    for game, race in evening.past.feats.closest:
        pair = [evening.resolve(race.winner), evening.resolve(race.runner_up)]
        if len(people.keys() & pair) == 2:
            yield Honour(kind="closest_race", guests=pair, value=race.margin_us, game=game)
            break
    yield from _most("most_wins", {guest: each.wins for guest, each in people.items()})
    for game, feats in by_game.items():
        yield from _most("high_score", {guest: feat.best_score for guest, feat in feats.items()}, game)
    yield from _most("runner_up", counts(lambda feat: feat.seconds, by_game.values()))
    yield from _most("most_races", counts(lambda feat: feat.races, races))
    yield from _most("most_fouls", counts(lambda feat: feat.fouls, races))


def _most(kind: str, counts: Mapping[str, int], game: str | None = None) -> Iterator[Honour]:
    most = max(counts.values(), default=0)
    sharing = [guest for guest, count in counts.items() if count == most]
    if most >= LEAST_COUNT and len(sharing) <= MOST_SHARING:
        yield Honour.model_validate({"kind": kind, "guests": sharing, "value": most, "game": game})
