#!/bin/bash
# Plays the mapper of a room's sensor and heater. The room cools by a degree a second, or warms while it is heated.
# Usage: mapper.sh [PORT]
set -eu
broker=(-h 127.0.0.1 -p "${1:-1883}")
# shellcheck disable=SC2016 # The dollar is part of the topic.
devices='$hw/events/device'

report() {
  mosquitto_pub "${broker[@]}" -t "$devices/$1/twin/update" -m "{\"twin\": {\"$2\": {\"actual\": {\"value\": \"$3\"}}}}"
}

exec 3< <(exec mosquitto_sub "${broker[@]}" -t "$devices/heater/twin/update/delta")
trap 'kill $!' EXIT

temperature=20 heating=false
report heater heating $heating
while true; do
  echo "$temperature °C, heating: $heating"
  report sensor temperature $temperature
  while read -r -t 1 -u 3 delta; do
    [[ $delta =~ \"delta\":\{\"heating\":\"(true|false)\" ]] && heating=${BASH_REMATCH[1]}
    report heater heating "$heating"
  done
  if $heating; then temperature=$((temperature + 1)); else temperature=$((temperature - 1)); fi
done
