echo "$TUTTI_AGENT is watching press $SERIAL"
