"""`buzzroom serve --reload`: runs the server in a child process, and restarts it when a game is edited."""

from collections.abc import Callable
from importlib.metadata import entry_points
from importlib.util import find_spec

from watchfiles import run_process


def run_reloading(serve: Callable[[], None]) -> None:
    folders = _game_folders()
    print(f"Restarting on any change in {', '.join(folders)}", flush=True)
    run_process(*folders, target=serve, callback=lambda _: print("A file changed. Restarting.", flush=True))


def _game_folders() -> list[str]:
    """They are found without importing a game, so that one that is broken just now is watched too."""
    modules = (entry.module for entry in entry_points(group="buzzroom.games"))
    packages = {"buzzroom.engine", "buzzroom.web"} | {module.partition(".")[0] for module in modules}
    specs = filter(None, map(find_spec, sorted(packages - {"buzzroom"})))
    return [path for spec in specs for path in spec.submodule_search_locations or [str(spec.origin)]]
