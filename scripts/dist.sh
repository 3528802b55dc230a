#!/bin/sh
# Writes an archive for each platform, and their checksums, to dist/. Run it as `make dist`.
# TARGETS narrows the platforms: TARGETS=linux/amd64 make dist
set -eu
version=$1
cd "$(dirname "$0")/.."
rm -rf dist

for target in ${TARGETS:-linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64}; do
  os=${target%/*}
  arch=${target#*/}
  name=relaybay_${version}_${os}_${arch}
  echo "$name"
  GOOS=$os GOARCH=$arch make -s build VERSION="$version" OUT="dist/$name"
  for file in README.md CHANGELOG.md LICENSE; do
    if [ -f "$file" ]; then cp "$file" "dist/$name/"; fi
  done
  if [ "$os" = windows ]; then
    (cd dist && zip -qr "$name.zip" "$name")
  else
    tar -czf "dist/$name.tar.gz" -C dist "$name"
  fi
  rm -r "dist/$name"
done

cd dist
if command -v sha256sum >/dev/null; then sha256sum relaybay_*; else shasum -a 256 relaybay_*; fi >checksums.txt
