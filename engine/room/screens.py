"""Which big screen deals. Anyone with the code can open one, so the host's word comes first."""

from buzzroom.engine.room.state import Member, RoomState


def is_trusted(state: RoomState, screen: Member) -> bool:
    """Whether the host chose this screen, or is at it."""
    owner = state.member(state.owner)
    is_owners = owner is not None and owner.device is not None and owner.device == screen.device
    return is_owners or screen.id in (state.owner, state.chosen_screen)


def choose_tv(state: RoomState, showing: list[str], game: int) -> str | None:
    """The screen that shows live cards. `game` is the number of the running game, or 0."""
    wants_tv = state.settings.display == "tv" or any(m.keyboard and m.connected for m in state.players)
    if state.settings.apart or not (wants_tv and showing):
        return None
    screens = [member for member in state.members if member.role == "screen" and not member.absent]
    if any(screen.id == state.chosen_screen for screen in screens):
        return state.chosen_screen if state.chosen_screen in showing else None
    trusted = [screen for screen in screens if is_trusted(state, screen)]
    # A guest's screen that turns up in mid-game must not take the cards from everyone's phones.
    early = [screen for screen in screens if not game or screen.joined_in_game != game]
    # While the host's screen reloads, the phones deal and no other screen does.
    others = early if all(screen.connected for screen in trusted) else []
    return next((screen.id for screen in (*trusted, *others) if screen.id in showing), None)
