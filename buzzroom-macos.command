#!/bin/sh
# Double-click this to start Buzzroom on macOS.
exec /bin/sh "$(dirname "$0")/scripts/launch" "$@"
