#!/bin/sh
# Installs the agent CLIs that the tests have been run with.
set -eu
cd "$(dirname "$0")"

packages="@anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.4"
folder=.installs/clis

[ "$(cat $folder/installed 2>/dev/null)" = "$packages" ] && exit
command -v npm >/dev/null || { echo "This needs npm. On Debian or Ubuntu: sudo apt-get install nodejs npm" >&2; exit 1; }
umask 022 # launched by root, a sandbox runs as another user
mkdir -p $folder
npm install --prefix $folder --save-exact --no-audit --no-fund --no-update-notifier $packages
echo "$packages" >$folder/installed
