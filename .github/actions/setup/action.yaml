name: Set up
description: Go, micromamba and the caches that make uses
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version-file: go.work
        cache-dependency-path: "**/go.sum"
    - uses: mamba-org/setup-micromamba@v2
      with:
        init-shell: none
    - uses: actions/cache@v4
      with:
        path: ~/.cache/quintet/programs
        key: programs-${{ github.job }}-${{ runner.arch }}-${{ hashFiles('.ci/install', '.ci/tools/*/go.mod') }}
