name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: |
          rustup toolchain install 1.95 --component clippy,rustfmt --target wasm32-unknown-unknown
          rustup default 1.95
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes ruby neovim
          go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.7
          echo "$(go env GOPATH)/bin" >>"$GITHUB_PATH"
      - if: runner.os == 'macOS'
        run: brew install ruby neovim actionlint
      - run: .ci/run
