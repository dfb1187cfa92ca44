# Gates your criterion benches on GitHub. Copy it to .github/workflows/gate.yml, and replace OWNER with the
# account that you have patternbench from.
name: Gate

on:
  pull_request:
  # Only to build each commit of main once, into the cache that new pull requests can read.
  push:
    branches: [main]

permissions:
  contents: read
  # Only for the comment.
  pull-requests: write

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: OWNER/patternbench@v0.3.0
