#!/usr/bin/env bash
# Type-checks the crate and its tests for Windows and macOS, from any machine. Needs:
#
#   rustup target add x86_64-pc-windows-msvc aarch64-apple-darwin
set -euo pipefail
cd "$(dirname "$0")/.."

# The name under which ring, the cryptography of HTTPS, links its C.
ring=ring_core_$(cargo pkgid ring | sed 's/.*@//; y/./_/')_

for target in x86_64-pc-windows-msvc aarch64-apple-darwin; do
    # Nothing is linked, so no C need be compiled, nor a compiler for it found.
    RUSTFLAGS="-D warnings" cargo check --locked --all-targets --target $target \
        --config "target.$target.zstd.rustc-link-lib=['zstd']" \
        --config "target.$target.$ring.rustc-link-lib=['ring']"
done
