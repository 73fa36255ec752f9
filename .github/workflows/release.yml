# Tests each system, and keeps its archive and wheel as artifacts of the run. Nothing is published.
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
      fail-fast: false
      matrix:
        # What is built on Linux needs that glibc or a later one, so these are the oldest on offer.
        system: [ubuntu-22.04, ubuntu-22.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    steps:
      # The fixtures are compared byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: pip install maturin mypy
      - run: cargo test --locked
      - run: python .ci/release.py ${{ matrix.system == 'ubuntu-22.04' && '--sdist' || '' }}
      - run: python tests/python/try_wheel.py target/dist/*.whl --mypy mypy
      - uses: actions/upload-artifact@v4
        with:
          name: pyasm-${{ matrix.system }}
          path: target/dist
          if-no-files-found: error
