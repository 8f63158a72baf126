name: CI

on:
  push:
    branches: [main]
  pull_request:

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

  release:
    runs-on: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest glibc that there is a runner for.
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu, test: true }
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
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist
