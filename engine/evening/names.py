"""The names that a room gives its bots, guests who bring none, and strangers."""

from buzzroom.engine.messages.events import Language

BOT_NAMES: dict[Language, tuple[str, ...]] = {
    "en": ("Sprocket", "Widget", "Gizmo", "Rivet", "Doodad", "Gasket", "Toggle", "Piston", "Bobbin", "Cog"),
    "de": (
        "Schraubi",
        "Dübel",
        "Ritzel",
        "Kurbel",
        "Dingsbums",
        "Niete",
        "Bolzen",
        "Düse",
        "Spule",
        "Blechi",
    ),
    "es": (
        "Tuerca",
        "Tornillo",
        "Chispa",
        "Cachivache",
        "Muelle",
        "Bujía",
        "Pistón",
        "Bobina",
        "Clavija",
        "Lata",
    ),
}
GUEST_NAMES: dict[Language, str] = {"en": "Guest", "de": "Gast", "es": "Visita"}
SCREEN_NAMES: dict[Language, str] = {"en": "Screen", "de": "Bildschirm", "es": "Pantalla"}
# Strangers share no language, so these words read the same in all three.
_STYLES = (
    "Turbo",
    "Disco",
    "Mega",
    "Retro",
    "Laser",
    "Ninja",
    "Tango",
    "Polka",
    "Salsa",
    "Radar",
    "Jazz",
    "Mango",
)
_ANIMALS = (
    "Panda",
    "Koala",
    "Puma",
    "Gecko",
    "Kiwi",
    "Emu",
    "Jaguar",
    "Dingo",
    "Yak",
    "Tapir",
    "Okapi",
    "Dodo",
)


def generated_name(number: int) -> str:
    style, animal = divmod(number, len(_ANIMALS))
    return f"{_STYLES[style % len(_STYLES)]} {_ANIMALS[animal]}"


def default_name(role: str, language: Language) -> str:
    return (SCREEN_NAMES if role == "screen" else GUEST_NAMES)[language]


def bot_name(taken: set[str], language: Language) -> str:
    return next((name for name in BOT_NAMES[language] if name not in taken), BOT_NAMES[language][0])
