# Gates your criterion benches on GitHub. Copy it to .github/workflows/gate.yml, and set the
# repository variable PATTERNBENCH_GIT to the git address that you got patternbench from.
name: Gate

on:
  pull_request:
  # Only to fill the cache that new pull requests can read.
  push:
    branches: [main]

permissions:
  contents: read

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
          key: gate-${{ steps.rust.outputs.version }}-${{ hashFiles('**/Cargo.lock') }}
      - run: cargo install --locked --root ~/.patternbench --git "$SOURCE" patternbench
        env:
          SOURCE: ${{ vars.PATTERNBENCH_GIT }}
      - run: ~/.patternbench/bin/patternbench gate --criterion --against "$BASE" --out "$RUNNER_TEMP/gate"
        env:
          BASE: ${{ github.event_name == 'pull_request' && 'HEAD^1' || 'HEAD' }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: gate
          path: ${{ runner.temp }}/gate
