#!/bin/sh
# Installs other people's programs, then tests against them with no network but loopback. Arguments go to pytest.
set -eu
cd "$(dirname "$0")/.."

for script in interop/install-*.sh; do
    sh "$script"
done

python=$PWD/.venv/bin/python
loopback="$python benchmarks/loopback.py"
if [ "$(id -u)" = 0 ]; then
    isolate="unshare --net $loopback"
else
    # Root only for long enough to bring loopback up: a sandbox cannot be launched by a root that has one id.
    isolate="unshare --map-root-user --net $loopback unshare --map-user=$(id -u) --map-group=$(id -g)"
fi
$isolate true || { echo "These tests run only in a network namespace, and none can be made here." >&2; exit 1; }

[ $# -gt 0 ] || set -- interop
exec $isolate env -i PATH="$PATH" LANG=C.UTF-8 DO_NOT_TRACK=1 "$python" -m pytest -q "$@"
