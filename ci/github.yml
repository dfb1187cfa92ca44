# Gates your criterion benches on GitHub. Copy it to .github/workflows/gate.yml, and fill in `env`.
name: Gate

on:
  pull_request:
  # Only to fill the cache that new pull requests can read.
  push:
    branches: [main]

permissions:
  contents: read

# These stand in the file, since a fork's pull request gets no repository variable.
env:
  # In your checkout of patternbench: git remote get-url origin
  PATTERNBENCH_GIT: ""
  # In the same place: git rev-parse HEAD
  PATTERNBENCH_REVISION: ""
  # It builds patternbench only. Your benches are built with your project's own toolchain.
  PATTERNBENCH_RUST: "1.95.0"

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      # For a pull request this is its merge with the target branch, whose head is the first parent.
      - uses: actions/checkout@v6
        with:
          fetch-depth: 2
      - id: rust
        run: echo "version=$(rustc -V | cut -d' ' -f2)" >>"$GITHUB_OUTPUT"
      - run: sudo apt-get update && sudo apt-get install -y valgrind
      - uses: actions/cache@v5
        with:
          path: |
            ~/.cargo/registry
            ~/.patternbench
            target/patternbench-gate
          key: gate-${{ env.PATTERNBENCH_REVISION }}-${{ steps.rust.outputs.version }}-${{ hashFiles('**/Cargo.lock') }}
      - name: Install patternbench
        run: |
          rustup toolchain install "$PATTERNBENCH_RUST" --profile minimal --no-self-update
          cargo "+$PATTERNBENCH_RUST" install --locked --root ~/.patternbench patternbench \
            --git "${PATTERNBENCH_GIT:?fill it in at the top of this workflow}" \
            --rev "${PATTERNBENCH_REVISION:?fill it in at the top of this workflow}"
      - run: ~/.patternbench/bin/patternbench gate --criterion --workspace --against "$BASE" --out "$RUNNER_TEMP/gate"
        env:
          BASE: ${{ github.event_name == 'pull_request' && 'HEAD^1' || 'HEAD' }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: gate
          path: ${{ runner.temp }}/gate
