#!/bin/sh
# Starts the build of this program for this platform. It runs before every tool call, so where it can it starts nothing else.
if [ -r /proc/sys/kernel/arch ]; then
  read -r machine </proc/sys/kernel/arch
  platform="Linux $machine"
else
  platform=$(uname -sm)
fi
case $platform in
  "Linux x86_64") build=linux_amd64 ;;
  "Linux aarch64") build=linux_arm64 ;;
  "Darwin x86_64") build=darwin_amd64 ;;
  "Darwin arm64") build=darwin_arm64 ;;
  *) echo "relaybay: the plugin has no build for $platform; use an archive and \`relaybay install\`" >&2 && exit 1 ;;
esac
exec "${0%/*}/../libexec/$build/${0##*/}" "$@"
