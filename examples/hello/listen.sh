echo "$TUTTI_AGENT heard: $HEARD"
