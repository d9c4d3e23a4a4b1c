#!/usr/bin/env bash
# Builds the static site into web/dist.
set -euo pipefail
cd "$(dirname "$0")/.."

target=wasm32-unknown-unknown
# Its own folder, since the two builds would otherwise wait for each other.
target_dir=${CARGO_TARGET_DIR:-target}/site
bindgen_version=$(sed -n '/^name = "wasm-bindgen"\r\{0,1\}$/{n;s/[^0-9.]//gp;}' Cargo.lock)

missing=()
if ! command -v rustc >/dev/null; then
    missing+=("Rust, from https://rustup.rs")
elif [ ! -d "$(rustc --print target-libdir --target $target)" ]; then
    missing+=("rustup target add $target")
fi
if [ "$(wasm-bindgen --version 2>/dev/null)" != "wasm-bindgen $bindgen_version" ]; then
    missing+=("cargo install wasm-bindgen-cli --locked --version $bindgen_version")
fi
if ((${#missing[@]})); then
    echo "To build the site, first install:" >&2
    printf '  %s\n' "${missing[@]}" >&2
    exit 1
fi

# Messages in the program name their source files, which should not tell whose machine built it.
remap="target.$target.rustflags=['--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}=cargo']"
cargo rustc --config "$remap" --locked --lib --crate-type cdylib --profile web --target $target --target-dir "$target_dir" \
    --no-default-features --features web

rm -rf web/dist
wasm-bindgen --target web --remove-name-section --remove-producers-section --out-dir web/dist \
    "$target_dir/$target/web/firemaze.wasm"
gzip -9 <web/dist/firemaze_bg.wasm >web/dist/firemaze.bin
rm web/dist/firemaze_bg.wasm web/dist/firemaze_bg.wasm.d.ts
mv web/dist/firemaze.d.ts web/
cp web/{index.html,page.js,host.js,worker.js} web/dist
echo "The site is in web/dist. To try it: python3 -m http.server --directory web/dist" >&2
