#!/usr/bin/env bash
# Runs a command with a Wine prefix of its own, and removes that afterwards. The prefix stays out of
# the checkout, since it holds a link to / that tools which walk a tree would follow.
set -euo pipefail

# Debian's Wine has no preloader, so a random layout can take an address that it needs to start.
if [ -z "${SOFTCU_FIXED_LAYOUT:-}" ] && setarch -R true 2>/dev/null; then
  SOFTCU_FIXED_LAYOUT=1 exec setarch -R "$0" "$@"
fi

WINEPREFIX=$(mktemp -d -t softcu-wine-XXXXXX)
export WINEPREFIX WINEDEBUG=-all,err+virtual
# No offers to install Mono or Gecko, no menu entries, and no debugger after a crash.
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe='
# Wine reads the names of files in the locale's encoding.
export LC_ALL=C.UTF-8
unset DISPLAY WAYLAND_DISPLAY
trap '/usr/lib/wine/wineserver -k || true; rm -rf "$WINEPREFIX"' EXIT

# Wine's services start here, so that they hold no test's pipes open.
log="$WINEPREFIX/start.log"
{ /usr/lib/wine/wineserver -p600 && timeout 200 /usr/lib/wine/wine64 wineboot --init; } \
  </dev/null >"$log" 2>&1 || { cat "$log" >&2; exit 1; }
"$@"
