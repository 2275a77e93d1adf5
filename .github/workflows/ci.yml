name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  debian:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The formatter's and the linters' verdicts differ by version, so only Debian 12's count.
          - { release: 12, check: .ci/run }
          - { release: 13, check: PACKSCOPE_PRESET=ci ./run test }
    runs-on: ubuntu-latest
    container: debian:${{ matrix.release }}
    timeout-minutes: 90
    steps:
      - run: apt-get update && apt-get install -y git ca-certificates
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/cache@v4
        with:
          path: ~/.cache/packscope/tidy
          key: tidy-${{ matrix.release }}-${{ github.sha }}
          restore-keys: tidy-${{ matrix.release }}-
      - run: ${{ matrix.check }}
      - run: cpack --config build/CPackConfig.cmake -B build && apt-get install -y ./build/packscope_*.deb

  conda:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: PACKSCOPE_PACKAGES=conda PACKSCOPE_PRESET=ci ./run test
      - run: packaging/install-conda "$PWD/build-tools" rattler-build
      - run: build-tools/bin/rattler-build build --recipe packaging/recipe.yaml --channel conda-forge --output-dir build-package
