#!/bin/sh
# Verifies the signed packages in a folder as a stranger would, and that each is refused once a byte has changed.
# Usage: bundle/verify.sh FOLDER. It needs minisign, and rpmkeys if there is an rpm.
set -eu
cd "$1"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

by_minisign() { minisign -V -q -p whittle.pub -x "$2.minisig" -m "$1"; }
# rpmkeys passes a package that has no signature at all, so its words count too.
by_rpmkeys() { rpmkeys --dbpath "$scratch/rpm" --checksig "$1" | grep -q 'digests signatures OK$'; }

check() {
  "$1" "$2" "$2" || { echo "$2 does not verify $1" >&2; exit 1; }
  cp "$2" "$scratch/tampered"
  middle=$(($(wc -c <"$2") / 2))
  dd if="$2" bs=1 skip="$middle" count=1 2>/dev/null | LC_ALL=C tr '\000-\377' '\001-\377\000' |
    dd of="$scratch/tampered" bs=1 seek="$middle" conv=notrunc 2>/dev/null
  if "$1" "$scratch/tampered" "$2" 2>/dev/null; then echo "$2 verifies $1 though tampered with" >&2; exit 1; fi
  echo "ok  $2  $1"
}

for signature in SHA256SUMS-*.minisig; do
  sums=${signature%.minisig}
  check by_minisign "$sums"
  sha256sum --check --quiet "$sums"
  while read -r _ package; do
    check by_minisign "$package"
    case $package in *.rpm)
      rpmkeys --dbpath "$scratch/rpm" --import whittle-rpm.asc
      check by_rpmkeys "$package"
      ;;
    esac
  done <"$sums"
done
