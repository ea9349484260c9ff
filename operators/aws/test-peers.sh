#!/usr/bin/env bash
# Installs moto, an independent imitation of AWS, into the cache. A second run does nothing.
set -euo pipefail

version=5.1.22
cache=${QUINTET_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/quintet}
prefix=$cache/programs/moto-$version

if [[ ! -x $prefix/bin/moto_server ]]; then
  echo "Installing moto $version into $cache"
  rm -rf "$prefix"
  if command -v micromamba >/dev/null; then
    micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "moto=$version"
  elif command -v python3 >/dev/null; then
    python3 -m venv "$prefix"
    "$prefix/bin/pip" install --quiet "moto[server]==$version"
  else
    echo "test-peers: moto needs micromamba or python3" >&2
    exit 1
  fi
fi
mkdir -p "$cache/bin"
ln -sfn "$(cd "$prefix/bin" && pwd)/moto_server" "$cache/bin/moto_server"
