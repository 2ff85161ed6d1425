# Runs the tests on all three systems. It has not been run.
name: Test
on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: rustup toolchain install 1.95 --component clippy,rustfmt && rustup default 1.95
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  # The servers and the window's driver are set up for Linux, so these run the tests that need neither.
  others:
    strategy:
      fail-fast: false
      matrix:
        system: [macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: rustup toolchain install 1.95 && rustup default 1.95
      - run: npm ci && npm run test:unit
      - run: cargo build --workspace --all-targets --locked
      - name: Run the command's tests
        run: >-
          cargo test --workspace --test integration --locked --
          changes:: commands:: config:: containers:: copies:: deletions:: erasing:: export:: failures:: keywords::
          left_out:: library:: maintenance:: moves:: reading:: scale:: search:: service:: watching:: windows::
          --skip buckets:: --skip destinations:: --skip imap:: --skip models:: --skip rclone:: --skip scans::
          --skip databases:: --skip streams::
      - run: cargo test --locked --package headwater-document --package headwater-formats --package headwater-engine
