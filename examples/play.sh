#!/usr/bin/env bash
# Plays both campaigns with curl 7.82 or later, and jq: bash play.sh [URL]
set -euo pipefail

send() { curl --http2 --silent --show-error --fail-with-body "$@"; }
status() { jq --raw-output .state.status <<<"$session"; }

for game in gravity-flip gap-flip; do
  sessions=${1:-http://127.0.0.1:8000}/v1/games/$game/sessions
  session=$(send "$sessions" --json '{}')
  url=$sessions/$(jq --raw-output .id <<<"$session")
  until [[ $(status) == completed ]]; do
    plan=$(send "$url/hint" | jq '{actions}')
    session=$(send "$url/batch" --json "$plan" | jq .session)
    if [[ $(status) == solved ]]; then
      # The way out of a solved room is listed last.
      leave=$(jq '{action: .legal_actions[-1]}' <<<"$session")
      session=$(send "$url/actions" --json "$leave" | jq .session)
    fi
  done
  jq --raw-output .status_text <<<"$session"
done
