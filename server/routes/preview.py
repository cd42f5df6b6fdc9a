"""What a chat shows for a link. Its crawler runs no script, so the words are put into the page's head."""

from html import escape

from buzzroom.engine.evening.evening import Evening
from buzzroom.engine.messages.events import Language
from buzzroom.server.node import Node

_PITCH = "Party games in which every phone is a buzzer. No app and no account."
_INVITATIONS: dict[Language, tuple[str, str]] = {
    "en": ("Come and play {game} on {site}", "Tap to join. There is nothing to install."),
    "de": ("Spiel mit: {game} auf {site}", "Tippe, um beizutreten. Du musst nichts installieren."),
    "es": ("Ven a jugar a {game} en {site}", "Toca para entrar. No hay que instalar nada."),
}


def preview_tags(node: Node, address: str, room: Evening | None) -> bytes:
    site = node.settings.site_name or "Buzzroom"
    title, description = site, _PITCH
    if room:
        invitation, description = _INVITATIONS[room.settings.language]
        title = invitation.format(game=node.config.games[room.game].title, site=site)
    picture = f"{address}/static/preview.png"
    tags = {
        "type": "website",
        "site_name": site,
        "title": title,
        "description": description,
        "image": picture,
    }
    lines = [f'<meta property="og:{name}" content="{escape(text)}">' for name, text in tags.items()]
    return "\n".join([*lines, f'<meta name="description" content="{escape(description)}">\n']).encode()
