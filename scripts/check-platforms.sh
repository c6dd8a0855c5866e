#!/usr/bin/env bash
# Type-checks the crate and its tests for Windows and macOS, from any machine. Needs:
#
#   rustup target add x86_64-pc-windows-msvc aarch64-apple-darwin
set -euo pipefail
cd "$(dirname "$0")/.."

for target in x86_64-pc-windows-msvc aarch64-apple-darwin; do
    # Nothing is linked, so Zstandard's C need not be compiled, nor a compiler for it found.
    RUSTFLAGS="-D warnings" cargo check --locked --all-targets --target $target \
        --config "target.$target.zstd.rustc-link-lib=['zstd']"
done
