# shellcheck shell=bash
# What the scripts in this folder share.

cache=${XDG_CACHE_HOME:-$HOME/.cache}
# Outside the clone, so that Bevy is not built again for each run.
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$cache/firemaze-target}

install_packages() {
    dpkg --status "$@" >/dev/null 2>&1 && return
    local as_root=()
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@"
}
