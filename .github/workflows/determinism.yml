# The same bits on real hardware. .ci/cross covers more targets, but by emulation.
name: determinism

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  golden:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - name: Verify golden/ and record it again, in debug and release
        run: |
          for profile in dev release; do
            cargo run --locked --profile "$profile" -p hitlock-golden -- check golden | tee "$RUNNER_TEMP/report"
            grep -E '^digest [0-9a-f]{16}' "$RUNNER_TEMP/report" >>digest.txt
          done
      - uses: actions/upload-artifact@v7
        with:
          name: digest-${{ matrix.os }}
          path: digest.txt
          if-no-files-found: error

  compare:
    needs: golden
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - uses: actions/download-artifact@v8
      - name: All eight builds have one digest
        run: |
          grep . digest-*/digest.txt
          test "$(cat digest-*/digest.txt | wc -l)" -eq 8
          test "$(cat digest-*/digest.txt | tr -d '\r' | sort -u | wc -l)" -eq 1
