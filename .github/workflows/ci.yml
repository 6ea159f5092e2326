name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  tests:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    # Debian has both browsers as ordinary packages, and root can run the tests of chroot.
    container:
      image: python:3.11-bookworm
      options: --init --shm-size 1g
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0  # one test installs the package from this clone's URL
          persist-credentials: false
      - name: Own the checkout, or git would refuse to read it
        run: chown -R root:root . "$HOME"
      - run: .ci/run

  docker:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        confinement: [landlock, chroot]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: docker build -t regularization-course .
      - name: Grade a simulated class in the image
        env:
          CONFINEMENT: ${{ matrix.confinement }}
        run: |
          options=(--rm --network none)
          if [ "$CONFINEMENT" = chroot ]; then
            options+=(--security-opt "seccomp=$PWD/.ci/without-landlock.json")
          fi
          course() {
            docker run "${options[@]}" -v "$PWD:/course" regularization-course "$@"
          }
          mkdir "$RUNNER_TEMP/course"
          cd "$RUNNER_TEMP/course"

          course demo .
          grep '^confine = true' course.toml  # the demo turns it off if it cannot confine
          course grade regularization --force
          course export regularization --into canvas.csv --to regraded.csv
          grep -E '^"Right, .*,100(\.0+)?\s*$' regraded.csv
          cmp upload.csv regraded.csv
          not_ours=$(find . ! -user "$(id -u)")
          test -z "$not_ours"

  release-and-site:
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: requirements.txt
      - run: python -m pip install --constraint requirements.txt .
      - name: Release the lesson and build its site, in a new course folder
        working-directory: ${{ runner.temp }}
        run: |
          course init my-course
          cd my-course
          course release
          course site
          test -s site/index.html
