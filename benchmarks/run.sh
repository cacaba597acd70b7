#!/bin/sh
# Sets up each side and runs the benchmark. The tables go to standard output, and all else to standard error.
set -eu
cd "$(dirname "$0")/.."

pip_install() {
    venv=$1
    shift
    echo "Setting up $venv" >&2
    [ -x "$venv/bin/pip" ] || "${PYTHON:-python3}" -m venv "$venv"
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check "$@" >&2
}

# Not editable: this measures the package as users get it. pip rebuilds a local folder every time.
pip_install .venv-bench . ./benchmarks/counter psutil
case "${1:-}" in runner | program | trip) ;; *) pip_install .venv-openenv -r benchmarks/openenv-requirements.txt ;; esac
case "${1:-}" in server | program | trip) ;; *) pip_install .venv-inspect -r benchmarks/inspect-requirements.txt ;; esac

# Not in /tmp, which is often memory: the journals should go to a real disk.
mkdir -p build
scratch=$(mktemp -d "$PWD/build/bench.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
trap 'exit 130' INT TERM

isolate=""
for flags in -n -rn; do
    attempt="unshare $flags .venv-bench/bin/python benchmarks/loopback.py"
    if $attempt true 2>/dev/null; then
        isolate=$attempt
        break
    fi
done
[ -n "$isolate" ] || echo "No network namespace can be made here. Telemetry is off, but the network is within reach." >&2

$isolate env -i PATH="$PATH" HOME="$scratch" LANG=C.UTF-8 \
    DO_NOT_TRACK=1 OTEL_SDK_DISABLED=true GRADIO_ANALYTICS_ENABLED=False FASTMCP_CHECK_FOR_UPDATES=off \
    HF_HUB_DISABLE_TELEMETRY=1 HF_HUB_OFFLINE=1 \
    .venv-bench/bin/python -m benchmarks --scratch "$scratch" ${isolate:+--isolated} \
    --openenv-python .venv-openenv/bin/python --inspect-python .venv-inspect/bin/python "$@"
