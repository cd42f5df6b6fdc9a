"""A Showdown bot. It has no taste: it plays, argues and judges at random, so it gives away no author."""

from buzzroom.engine.chance import Chance
from buzzroom.engine.durations import SECOND
from buzzroom.engine.game import Plan
from buzzroom.engine.games.showdown.messages import Case, MoveOn, Pick, Play, ShowdownView

THINKING_US = (1 * SECOND, 3 * SECOND)

_ENGLISH = (
    "I ran the numbers twice, and both times they said: {}.",
    "{}? Born for this. I rest my case.",
    "Picture the victory parade. Now picture who leads it: {}.",
    "The others have talent. Only one has destiny: {}.",
    "I have no feelings, and even I am moved by this one: {}.",
    "Nobody believed in them. That is how legends start: {}.",
)
# A challenger stands alone, after a colon or as a question, so that no word has to agree with it.
_GERMAN = (
    "Ich habe zweimal nachgerechnet, und beide Male kam heraus: {}.",
    "{}? Da brauchen die anderen gar nicht erst anzutreten.",
    "Geprüft, gestempelt und für gut befunden: {}.",
    "Dafür lege ich meine Platine ins Feuer: {}.",
    "Ich habe keine Gefühle, aber hier kriege ich Gänsehaut: {}.",
    "Das ist nicht nur das Gelbe vom Ei, das ist das ganze Huhn: {}.",
)
_SPANISH = (
    "Hice las cuentas dos veces y siempre sale lo mismo: {}.",
    "¿{}? Apaga y vámonos. No hay más que hablar.",
    "Lo dice mi abuela, que era una calculadora: {}.",
    "Pongo el cable en el fuego por esta opción: {}.",
    "No tengo corazón y aun así se me acelera: {}.",
    "Que vayan preparando la estatua en la plaza: {}.",
)
PITCHES = {"en": _ENGLISH, "de": _GERMAN, "es": _SPANISH}


def plan(view: ShowdownView, me: str, chance: Chance) -> Plan | None:
    if me not in view.waiting:
        # A bot never starts a vote to go on, and never blocks one.
        agrees = bool(view.impatient) and me not in view.impatient and me in view.trophies
        return Plan(MoveOn(round=view.round, wait=view.wait), THINKING_US[1]) if agrees else None
    delay_us = chance.between(*THINKING_US)
    if view.step in ("challenger", "twist"):
        cards = view.hand.challengers if view.step == "challenger" else view.hand.twists
        return Plan(Play(round=view.round, card=chance.choice(cards).id), delay_us)
    pair = chance.choice(view.pairs)
    if view.step == "judge":
        return Plan(Pick(round=view.round, pair=pair.id), 2 * delay_us)
    pitch = chance.choice(PITCHES[view.language]).format(pair.challenger.text)
    return Plan(Case(round=view.round, text=pitch, pair=pair.id), delay_us)
