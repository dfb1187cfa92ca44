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
      - uses: actions/checkout@v4
      - run: rustup update stable
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y valgrind
      - run: cargo test --locked

  gate:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      # The branch's own last commit, with the history that leads to the merge base.
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
      - run: rustup update stable
      - run: sudo apt-get update && sudo apt-get install -y valgrind
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cargo/registry
            target
          key: gate-${{ hashFiles('Cargo.lock') }}
      - name: Gate against the merge base
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: cargo run --release --locked -- gate --against "$(git merge-base "$BASE" HEAD)" --out reports/gate
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: gate
          path: reports/gate
