#!/bin/sh
# Double-click this, or choose "Run as a Program", to start Buzzroom on Linux.
launch="$(dirname "$0")/scripts/launch"

# A file manager gives no terminal, and without one nobody could read a message or stop the server.
if [ ! -t 0 ] && [ -n "$DISPLAY$WAYLAND_DISPLAY" ]; then
    for terminal in xdg-terminal-exec "x-terminal-emulator -e" "ptyxis --" "gnome-terminal --" \
        "konsole -e" "xfce4-terminal -x" "xterm -e"; do
        if command -v "${terminal%% *}" >/dev/null; then
            exec $terminal /bin/sh "$launch" "$@"
        fi
    done
fi
exec /bin/sh "$launch" "$@"
