#!/bin/bash
# Notes whom each operation runs as, and what it can get at.
case $TUTTI_OPERATION in
  check) id -u > "$TUTTI_DATA/check" ;;
  create)
    unset LD_DEBUG
    agent=${TUTTI_DATA%/state/*}
    grep -E '^(Groups|Cap...|NoNewPrivs):' /proc/self/status > "$TUTTI_DATA/rights"
    tr '\0' '\n' < /proc/$$/environ > "$TUTTI_DATA/environment"
    find "$agent" -type f,s | sed "s|^$agent/||" > "$TUTTI_DATA/seen"
    find "$agent" -writable -prune -printf '%f\n' | sed 's/-.*//' > "$TUTTI_DATA/writable"
    cat greeting.txt >> /dev/stderr
    ln -sfn CLOSED link
    uid=$(id -u)
    export uid
    ;;
  *)
    id -u > "$TUTTI_DATA/notification"
    exec sleep 600
    ;;
esac
