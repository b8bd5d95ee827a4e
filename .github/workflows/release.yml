name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  package:
    strategy:
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26.x" # with its latest fixes; go.mod names only the oldest that will do
          check-latest: true
      - uses: goreleaser/goreleaser-action@v6
        with:
          version: "~> v2"
          args: release --clean
      - name: Try what was built
        run: .ci/smoke dist/*_"$(go env GOARCH)"*/agent-history*
      - name: Try the install script
        if: runner.os == 'Windows'
        shell: powershell
        run: |
          ./install.ps1 -From dist -NoSetup
          ./install.ps1 -Uninstall
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: |
            dist/*.tar.gz
            dist/*.zip
          if-no-files-found: error

  publish:
    needs: package
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - name: Sum up the archives
        working-directory: dist
        run: sha256sum agent-history_* >checksums.txt
      - name: Try the install script
        run: |
          ./install.sh --from dist --dir "$RUNNER_TEMP/bin"
          .ci/smoke "$RUNNER_TEMP/bin/agent-history"
      - name: Make the npm package, the plugin and the formula
        run: |
          packaging/build dist "$GITHUB_REF_NAME"
          (cd dist && sha256sum agent-history-* >>checksums.txt)
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/* install.sh install.ps1
