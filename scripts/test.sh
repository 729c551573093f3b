#!/usr/bin/env bash
# Set up everything that the tests need, then run them. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."
venv=${VENV:-.venv-test}

has() { command -v "$1" >/dev/null; }

# Only root can install system packages; everyone else gets the other route, or a message.
apt_install() {
  has apt-get && [ "$(id -u)" = 0 ] && apt-get update -qq &&
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

[ -d "$venv" ] || python3 -m venv "$venv"
python=$venv/bin/python
# torch goes first, so that no other package picks a different build.
"$python" -m pip install --quiet torch==2.13.0
"$python" -m pip install --quiet --editable ".[test,lint]"

if ! "$python" -m pip show --quiet en_core_web_sm 2>/dev/null; then
  if has micromamba; then
    prefix=$(mktemp -d)/model
    micromamba create --quiet --yes --no-deps -p "$prefix" -c conda-forge spacy-model-en_core_web_sm
    site=$("$python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
    cp -RL "$prefix"/en_core_web_sm* "$site"
  else
    "$python" -m spacy download en_core_web_sm
  fi
fi

has chromium || has chromium-browser || has google-chrome || apt_install chromium ||
  "$python" -m playwright install chromium
has java || apt_install default-jre-headless ||
  { echo "The Spark test needs Java 17 or later. Install it and run this again." >&2; exit 1; }

"$python" -m pytest "$@"
