#!/bin/sh
# Installs Harbor in .venv-harbor. It needs a newer Python than Workaday does, so it has its own environment.
set -eu
cd "$(dirname "$0")/.."

requirement=harbor==0.25.0
venv=.venv-harbor

if [ "$(cat "$venv/.installed" 2>/dev/null)" = "$requirement" ]; then
    exit 0
fi

find_python() {
    pyenv_root=$(pyenv root 2>/dev/null) || pyenv_root=${PYENV_ROOT:-${HOME:-}/.pyenv}
    # Each is run, because pyenv puts a shim on PATH even for a version that is not selected.
    for python in python3.12 python3.13 python3.14 python3 "$pyenv_root"/versions/3.*/bin/python; do
        if "$python" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 12))' 2>/dev/null; then
            echo "$python"
            return
        fi
    done
    echo "Harbor needs Python 3.12 or later, with venv, and there is none on PATH or in pyenv." >&2
    echo "Install one, for example with: pyenv install 3.12" >&2
    return 1
}

python=$(find_python)
"$python" -m venv --clear "$venv"
"$venv/bin/python" -m pip install -q --disable-pip-version-check --no-compile "$requirement"
echo "$requirement" >"$venv/.installed"
