# Sourced by the other scripts: sets $root, the checkout, and $bin, the programs of its environment.
root="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)"
bin="$root/.venv/bin"
case "$OSTYPE" in msys* | cygwin*) bin="$root/.venv/Scripts" ;; esac
