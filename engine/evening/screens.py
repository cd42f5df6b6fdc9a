"""Which big screen deals. Anyone with the code can open one, so the host's word comes first."""

from collections.abc import Collection

from buzzroom.engine.evening.evening import Evening


def choose_tv(evening: Evening, showing: Collection[str], is_running: bool) -> str | None:
    """The screen that shows live cards, of those that are ready to."""
    if evening.settings.apart or not showing:
        return None
    has_keyboards = any(guest.kind == "keyboard" and guest.connected for guest in evening.players)
    if not (evening.settings.display == "tv" or has_keyboards):
        return None
    chosen = evening.hosting.chosen_screen
    screens = [guest for guest in evening.guests.values() if guest.kind == "screen" and not guest.absent]
    if any(screen.id == chosen for screen in screens):
        return chosen if chosen in showing else None
    # The room cannot see a screen that is somewhere else.
    screens = [screen for screen in screens if not screen.remote]
    trusted = [screen for screen in screens if evening.hosting.trusts(screen, evening.guests)]
    # A guest's screen that turns up in mid-game must not take the cards from everyone's phones.
    early = [screen for screen in screens if not is_running or screen.joined_in_game != evening.games]
    # While the host's screen reloads, the phones deal and no other screen does.
    others = early if all(screen.connected for screen in trusted) else []
    return next((screen.id for screen in (*trusted, *others) if screen.id in showing), None)
