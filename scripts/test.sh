#!/usr/bin/env bash
# Set up everything that the tests need, then run them. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/environment.sh
venv=${VENV:-.venv-test}

# Only root can install system packages; everyone else gets the other route, or a message.
apt_install() {
  has apt-get && [ "$(id -u)" = 0 ] && apt-get update -qq &&
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

set_up "$venv" test,lint
python=$venv/bin/python

has chromium || has chromium-browser || has google-chrome || apt_install chromium ||
  "$python" -m playwright install chromium
has java || apt_install default-jre-headless ||
  { echo "The Spark test needs Java 17 or later. Install it and run this again." >&2; exit 1; }

"$python" -m pytest "$@"
