# A tag such as v1.2.3 publishes a binary for each system. Started by hand, it only builds them.
name: Release

on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A Linux binary needs a C library as new as its builder's, so these are old ones.
          - { name: linux-x86_64, runner: ubuntu-22.04 }
          - { name: linux-aarch64, runner: ubuntu-22.04-arm }
          - { name: macos-x86_64, runner: macos-15-intel }
          - { name: macos-aarch64, runner: macos-15 }
          # Linked statically, so that nobody has to install Visual C++'s runtime.
          - { name: windows-x86_64, runner: windows-2025, flags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.runner }}
    env:
      NAME: pixelproof-${{ matrix.name }}
      RUSTFLAGS: ${{ matrix.flags }}
      CARGO_PROFILE_RELEASE_STRIP: symbols
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable --no-self-update && rustup default stable
      - run: cargo install --locked --path . --root installed

      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: test "$(installed/bin/pixelproof --version)" = "pixelproof ${GITHUB_REF_NAME#v}"
      - name: Check that this system draws the same bytes
        run: cargo test --locked --release --test suite goldens

      - name: Pack
        run: |
          mkdir "$NAME" packed
          cp -R installed/bin/* README.md CHANGELOG.md LICENSE-* docs "$NAME"
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "packed/$NAME.zip" "$NAME"
          else
            tar -czf "packed/$NAME.tar.gz" "$NAME"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: packed
          if-no-files-found: error

  publish:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: sha256sum pixelproof-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" pixelproof-* SHA256SUMS --verify-tag --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
