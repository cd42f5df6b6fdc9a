"""Real tunnel programs on this machine, and a stand-in for `cloudflared` that is built from one."""

import getpass
import os
import shlex
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

from support.server import Process, free_port, program

# A reserved name that is not a home network's. Only a proxy setting or a browser's flag resolves it.
SITE = "party.example"

CLOUDFLARED = """#!{python}
import os, sys
flags = dict(zip(sys.argv[2:], sys.argv[3:]))
assert (sys.argv[1], flags["--protocol"]) == ("tunnel", "http2") and "--no-autoupdate" in sys.argv
print("INF Terms of Use (https://terms.example/website-terms/), and url:" + flags["--url"], file=sys.stderr)
print("INF |  http://{site}:{port}   |", file=sys.stderr, flush=True)
sites = {{":{port}": "reverse_proxy " + flags["--url"], flags["--metrics"]: "respond /ready 200"}}
with open("{folder}/Caddyfile", "w") as file:
    print("{{", "admin off", "}}", sep="\\n", file=file)
    for site, rule in sites.items():
        print("http://" + site + " {{", "bind 127.0.0.1", rule, "}}", sep="\\n", file=file)
os.execv("{caddy}", ["caddy", "run", "--config", "{folder}/Caddyfile"])
"""


def is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


def cloudflared(folder, port):
    """The environment of a server that finds the stand-in, whose guests come in at this port."""
    script = Path(folder) / "cloudflared"
    script.write_text(
        CLOUDFLARED.format(python=sys.executable, site=SITE, port=port, folder=folder, caddy=program("caddy"))
    )
    script.chmod(0o755)
    proxy = {"http_proxy": f"http://127.0.0.1:{port}", "no_proxy": "127.0.0.1"}
    homes = {"XDG_CONFIG_HOME": str(folder), "XDG_DATA_HOME": str(folder)}
    return {"PATH": str(folder), **homes, **proxy, **{name.upper(): value for name, value in proxy.items()}}


@contextmanager
def running_sshd(folder):
    """Its `forward(port)` is the settings that have `ssh -R` lead that port to a server."""
    port = free_port()
    for key in ("host", "guest"):
        subprocess.run(
            [program("ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", folder / key], check=True
        )
    (folder / "known").write_text(f"[127.0.0.1]:{port} {(folder / 'host.pub').read_text()}")
    (folder / "sshd_config").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {folder}/host\nAuthorizedKeysFile {folder}/guest.pub\n"
        "PidFile none\nStrictModes no\nPasswordAuthentication no\nKbdInteractiveAuthentication no\n"
    )
    command = [program("sshd"), "-D", "-e", "-f", str(folder / "sshd_config")]
    user = getpass.getuser()
    if os.geteuid() == 0:
        # As root it would need an account and a folder of its own, so it runs unprivileged.
        user, command = "nobody", [program("unshare"), "--map-user=nobody", "--map-group=65534", *command]

    def forward(public):
        options = [f"UserKnownHostsFile={folder}/known", "ExitOnForwardFailure=yes", "IdentitiesOnly=yes"]
        ssh = [program("ssh"), "-N", "-F", "none", "-i", str(folder / "guest"), "-p", str(port)]
        ssh += [f"-o{option}" for option in options]
        ssh += ["-R", f"127.0.0.1:{public}:127.0.0.1:{{port}}", f"{user}@127.0.0.1"]
        return {"BUZZROOM_SHARE_COMMAND": shlex.join(ssh), "BUZZROOM_SHARE_URL": f"http://127.0.0.1:{public}"}

    with Process(command, port, folder, lambda _: is_listening(port)).running() as sshd:
        sshd.forward = forward
        yield sshd


def tunnel_of(server):
    """The process of its tunnel program, which is the child of its keeper."""

    def child(pid):
        lists = (each.read_text() for each in Path(f"/proc/{pid}/task").glob("*/children"))
        (only,) = " ".join(lists).split()
        return int(only)

    return child(child(server.process.pid))
