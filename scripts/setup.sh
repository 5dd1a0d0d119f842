# Sourced by the other scripts, which it moves to the root of the checkout.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
# An active environment would be used in place of the ones made here.
unset VIRTUAL_ENV CONDA_PREFIX

for program in cargo python3 node npm git; do
  if ! command -v "$program" >/dev/null; then
    echo "$program is not installed. claimant needs Rust 1.95, Python 3.10, Node 20 and git, or later versions." >&2
    exit 2
  fi
done

# Makes FOLDER/.venv from FOLDER/requirements.txt, unless it is up to date.
install_python() {
  cmp -s "$1/requirements.txt" "$1/.venv/requirements.txt" && return
  python3 -m venv --clear "$1/.venv"
  "$1/.venv/bin/python" -m pip install --quiet --requirement "$1/requirements.txt"
  cp "$1/requirements.txt" "$1/.venv/"
}

# Makes FOLDER/node_modules from FOLDER/package-lock.json, unless it is up to date.
install_node() {
  cmp -s "$1/package-lock.json" "$1/node_modules/.installed" && return
  (cd "$1" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error)
  cp "$1/package-lock.json" "$1/node_modules/.installed"
}

# Installs PROGRAM from Debian's PACKAGE, unless it is there. The tests need VERSION or later.
install_program() {
  command -v "$1" >/dev/null && return
  if [[ $EUID == 0 ]] && command -v apt-get >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$2"
  else
    echo "$1 is not installed. The tests need $3 or later: sudo apt-get install $2, or brew install $2." >&2
    exit 2
  fi
}

install_actionlint() {
  command -v actionlint >/dev/null || [[ -x tools/.conda/bin/actionlint ]] && return
  if ! command -v micromamba >/dev/null; then
    echo "actionlint is not installed. Get it with brew, go install or conda-forge." >&2
    exit 2
  fi
  micromamba create --quiet --yes --prefix "$PWD/tools/.conda" --channel conda-forge actionlint=1.7.12
}

# The dashboard's tests drive the browser that CHROME names. One that is already installed will do.
install_browser() {
  local name
  for name in "${CHROME:-chromium}" chromium-browser google-chrome \
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" /Applications/Chromium.app/Contents/MacOS/Chromium; do
    CHROME=$(command -v "$name") && export CHROME && return
  done
  install_program chromium chromium 123
}

install_tools() {
  # The worked example of an adapter is for Ruby, and the editor examples are for Neovim.
  install_program ruby ruby 3.1
  install_program nvim neovim 0.7
  install_browser
  install_python tools
  install_node tools
}

# Sets `claimant` to a release build, or to the binary that CLAIMANT names.
build_release() {
  claimant=${CLAIMANT:-}
  [[ -n $claimant ]] && return
  cargo build --release --locked --package claimant
  claimant=$(cd "${CARGO_TARGET_DIR:-target}" && pwd)/release/claimant
}
