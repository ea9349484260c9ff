name: soak

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  soak:
    runs-on: ubuntu-24.04
    timeout-minutes: 75
    strategy:
      fail-fast: false
      matrix:
        run: [1, 2, 3] # Each draws its own seed, and prints it.
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # The umbrella takes older sub-charts from their tags.
      - uses: ./.github/actions/setup
      - run: make soak DURATION=20m
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: soak-logs-${{ matrix.run }}
          path: bin/soak-logs
