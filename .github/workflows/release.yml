# Builds the binaries, wheels and npm packages, and keeps them as artifacts. It publishes nothing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-22.04, platform: linux-x64 }
          - { os: ubuntu-22.04-arm, platform: linux-arm64 }
          - { os: macos-15-intel, platform: darwin-x64 }
          - { os: macos-latest, platform: darwin-arm64 }
    runs-on: ${{ matrix.os }}
    env:
      PLATFORM: ${{ matrix.platform }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: |
          rustup toolchain install 1.95 --profile minimal
          rustup default 1.95
          pip install 'maturin>=1.8,<2'
          maturin build --release --out dist
          tar -czf "dist/claimant-$PLATFORM.tar.gz" -C target/release claimant
          packaging/npm/pack dist target/release/claimant "$PLATFORM"
      - if: matrix.platform == 'linux-x64'
        run: packaging/npm/pack dist
      - uses: actions/upload-artifact@v4
        with:
          name: claimant-${{ matrix.platform }}
          path: dist
