#!/bin/sh
# Leaves the topic's description on the broker, for whoever subscribes. With no DESCRIPTION, removes it.
exec java -Xmx64m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -cp paho.jar Retain.java \
    "$BROKER_URL" "$TOPIC" "${DESCRIPTION:-}"
