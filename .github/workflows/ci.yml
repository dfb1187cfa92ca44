name: CI

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
      - run: rustup update stable
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y valgrind mono-runtime-boehm mono-runtime-sgen mono-mcs fonts-nanum
      - run: cargo test --locked

  # It also runs on main, whose cache is the one that new pull requests can read.
  gate:
    runs-on: ubuntu-latest
    steps:
      # The branch's own last commit, with the history that leads to the merge base.
      - uses: actions/checkout@v6
        with:
          ref: ${{ github.event.pull_request.head.sha || github.sha }}
          fetch-depth: 0
      - id: rust
        run: |
          rustup update stable
          echo "version=$(rustc -V | cut -d' ' -f2)" >>"$GITHUB_OUTPUT"
      - run: sudo apt-get update && sudo apt-get install -y valgrind
      - id: cache
        uses: actions/cache/restore@v5
        with:
          path: |
            ~/.cargo/registry
            target
          key: gate-${{ steps.rust.outputs.version }}-${{ hashFiles('Cargo.lock') }}
      - name: Gate against the merge base
        env:
          BASE: ${{ github.event.pull_request.base.sha || github.event.before }}
        run: |
          # A first or forced push has no earlier commit of the branch to compare with.
          [[ $GITHUB_EVENT_NAME != push ]] || git cat-file -e "$BASE" || BASE=HEAD~1
          cargo run --release --locked -- gate --all --against "$BASE" --out reports/gate
      # A gate that failed has built everything too.
      - if: ${{ !cancelled() && steps.cache.outputs.cache-hit != 'true' }}
        uses: actions/cache/save@v5
        with:
          path: |
            ~/.cargo/registry
            target
          key: ${{ steps.cache.outputs.cache-primary-key }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: gate
          path: reports/gate
