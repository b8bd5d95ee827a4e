# SQLite needs a C compiler for the target, so each machine packages only its own
# platform. .github/workflows/release.yml gathers the archives and publishes them.
#
# To package for this machine: goreleaser release --snapshot --clean
version: 2
project_name: agent-history

builds:
  - &build
    id: darwin-arm64
    targets: [darwin_arm64]
    skip: '{{ ne .Runtime.Goos "darwin" }}'
    main: ./cmd/agent-history
    env: [CGO_ENABLED=1, MACOSX_DEPLOYMENT_TARGET=12.0] # the oldest macOS that Go runs on, not the runner's
    flags: [-trimpath]
    tags: [fts5]
    ldflags:
      - &stamp -s -w -X github.com/agent-history/agent-history/cmd/internal/process.version={{ .Version }}
    mod_timestamp: "{{ .CommitTimestamp }}"

  # Apple's compiler builds for both processors.
  - <<: *build
    id: darwin-amd64
    targets: [darwin_amd64]

  # Static, so that it runs with any C library, or none.
  - &linux
    <<: *build
    id: linux-amd64
    targets: [linux_amd64]
    skip: '{{ or (ne .Runtime.Goos "linux") (ne .Runtime.Goarch "amd64") }}'
    tags: [fts5, netgo, osusergo, sqlite_omit_load_extension]
    ldflags: [*stamp, -extldflags=-static]

  - <<: *linux
    id: linux-arm64
    targets: [linux_arm64]
    skip: '{{ or (ne .Runtime.Goos "linux") (ne .Runtime.Goarch "arm64") }}'

  - <<: *build
    id: windows-amd64
    targets: [windows_amd64]
    skip: '{{ ne .Runtime.Goos "windows" }}'

archives:
  # No version in the name: install.sh asks for releases/latest/download/NAME.
  - name_template: "{{ .ProjectName }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README*, docs/*.md]

checksum:
  name_template: checksums.txt

changelog:
  disable: true

release:
  disable: true
