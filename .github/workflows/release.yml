# Builds the program for each system. A tag such as v1.2.0 also makes a draft release of the archives.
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
        include:
          # The oldest that is offered, so that the program runs with an old glibc.
          - { system: linux-x86_64, runner: ubuntu-22.04, program: caldera, archive: tar.gz }
          - { system: windows-x86_64, runner: windows-latest, program: caldera.exe, archive: zip }
          - { system: macos-arm64, runner: macos-latest, program: caldera, archive: tar.gz }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      CARGO_INCREMENTAL: "0"
      NAME: caldera-${{ matrix.system }}
      PROGRAM: ${{ matrix.program }}
      ARCHIVE: ${{ matrix.archive }}
    steps:
      - uses: actions/checkout@v4
      - name: Build
        run: |
          rustup toolchain install 1.95 --profile minimal
          cargo +1.95 build --release --locked
      - name: Gather
        run: |
          mkdir -p "$NAME/completions"
          cp -R "target/release/$PROGRAM" README.md LICENSE docs assets/desktop "$NAME"
          for shell in bash zsh fish powershell; do
            "$NAME/$PROGRAM" completions "$shell" > "$NAME/completions/caldera.$shell"
          done
      - name: Try it away from the sources
        run: |
          program=$PWD/$NAME/$PROGRAM
          cd "$RUNNER_TEMP"
          "$program" new arena --template arena
          "$program" check arena
      - name: Pack
        run: |
          if [ "$ARCHIVE" = zip ]; then 7z a "$NAME.zip" "$NAME"; else tar -czf "$NAME.tar.gz" "$NAME"; fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ env.NAME }}
          path: ${{ env.NAME }}.${{ env.ARCHIVE }}

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes caldera-*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
