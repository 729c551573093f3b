#!/usr/bin/env bash
# Set up everything that the workflows need, then run one: `all`, unless the first argument names
# another workflow or a step. Further arguments go to `spacy project run`.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/environment.sh
venv=${VENV:-.venv-workflows}

set_up "$venv" workflows
exec "$venv/bin/python" -m spacy project run "${1:-all}" . "${@:2}"
