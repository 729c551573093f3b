# Sourced by the other scripts, from the root of the clone.

has() { command -v "$1" >/dev/null; }

# set_up VENV EXTRAS: a virtual environment with the project, those extras and en_core_web_sm.
set_up() {
  local python=$1/bin/python prefix site
  [ -d "$1" ] || python3 -m venv "$1"
  # torch goes first, so that no other package picks a different build.
  "$python" -m pip install --quiet torch==2.13.0
  "$python" -m pip install --quiet --editable ".[$2]"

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
}
