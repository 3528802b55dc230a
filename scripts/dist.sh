#!/bin/sh
# Writes an archive for each platform, their checksums, and a marketplace with the Claude Code plugin. Run it as `make dist`.
# TARGETS narrows the platforms: TARGETS=linux/amd64 make dist
set -eu
version=$1
dist=$2
cd "$(dirname "$0")/.."
marketplace=$dist/claude-plugin
rm -rf "$marketplace" "$dist"/relaybay_*
go run -trimpath ./internal/client/claude/writeplugin "$marketplace" "$version"
mkdir "$marketplace/plugin/libexec"

for target in ${TARGETS:-linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64}; do
  os=${target%/*}
  arch=${target#*/}
  name=relaybay_${version}_${os}_${arch}
  echo "$name"
  GOOS=$os GOARCH=$arch make -s build VERSION="$version" OUT="$dist/$name"
  if [ "$os" != windows ]; then cp -R "$dist/$name" "$marketplace/plugin/libexec/${os}_$arch"; fi
  for file in README.md CHANGELOG.md LICENSE; do
    if [ -f "$file" ]; then cp "$file" "$dist/$name/"; fi
  done
  if [ "$os" = windows ]; then
    (cd "$dist" && zip -qr "$name.zip" "$name")
  else
    tar -czf "$dist/$name.tar.gz" -C "$dist" "$name"
  fi
  rm -r "${dist:?}/$name"
done

cd "$dist"
if command -v sha256sum >/dev/null; then sha256sum relaybay_*; else shasum -a 256 relaybay_*; fi >checksums.txt
