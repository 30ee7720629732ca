echo "greeting=Hello, $NAME, from $TUTTI_AGENT" >> "$TUTTI_OUTPUTS"
