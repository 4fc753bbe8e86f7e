#!/usr/bin/env bash
# Makes starter.model with pagesieve's own commands.  usage: make.sh DATA, the folder that holds de/train
set -euo pipefail
data=$(cd "$1" && pwd)
here=$(cd "$(dirname "$0")" && pwd)
cd "$(mktemp -d)"
trap 'pagesieve solr stop; rm -rf "$PWD"' EXIT

pagesieve import "$data"/de/train/*.jsonl.gz
pagesieve train new --base none
pagesieve models export new "$here/starter.model"
