name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        script: [run, package, cross]
    steps:
      - uses: actions/checkout@v4
        with:
          # .ci/semver needs the release's commit.
          fetch-depth: 0
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/${{ matrix.script }}
      # Linux's archive comes from this script, which has the toolchain for an old glibc.
      - if: matrix.script == 'package'
        uses: actions/upload-artifact@v4
        with:
          name: x86_64-unknown-linux-gnu
          path: target/dist

  slow:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        script: [fuzz, sanitize, soak, coverage]
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/${{ matrix.script }}

  advisories:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: EmbarkStudios/cargo-deny-action@v2
        with:
          command: check advisories

  release:
    runs-on: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: windows-2022, target: x86_64-pc-windows-msvc, test: true }
          - { os: macos-14, target: aarch64-apple-darwin, test: true }
          - { os: macos-14, target: aarch64-apple-ios }
          - { os: ubuntu-24.04, target: aarch64-linux-android }
    defaults:
      run:
        shell: bash
    env:
      IPHONEOS_DEPLOYMENT_TARGET: "13.0"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup update stable && rustup target add ${{ matrix.target }}
      - if: contains(matrix.target, 'android')
        run: |
          sudo apt-get update && sudo apt-get install -y binutils-aarch64-linux-gnu
          bin=$ANDROID_NDK_LATEST_HOME/toolchains/llvm/prebuilt/linux-x86_64/bin
          cat >>"$GITHUB_ENV" <<END
          CARGO_TARGET_AARCH64_LINUX_ANDROID_LINKER=$bin/aarch64-linux-android29-clang
          CC_aarch64_linux_android=$bin/aarch64-linux-android29-clang
          CXX_aarch64_linux_android=$bin/aarch64-linux-android29-clang++
          AR=$bin/llvm-ar
          OBJCOPY=$bin/llvm-objcopy
          LD=aarch64-linux-gnu-ld
          END
      - if: matrix.test
        run: cargo test --locked
      - run: python tools/package.py --target ${{ matrix.target }} --out dist
      - run: |
          pip install lief
          shopt -s nullglob
          for library in target/${{ matrix.target }}/release/*aether_avatar.{so,dylib,dll}; do
            python tools/check_library.py ${{ matrix.target }} "$library"
          done
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist
