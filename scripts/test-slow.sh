#!/usr/bin/env bash
# Runs the checks that are too slow for CI, which are the tests marked #[ignore]. Among them,
# `nine-men --all` is solved and each of its tables is compared with the committed digest.
#
# Run it after any change to the solver. Arguments choose tests by name, as for `cargo test`.
set -euo pipefail
cd "$(dirname "$0")/.."
cargo test --config profile.dev.debug-assertions=true --locked --lib --test main -- --ignored "$@"
