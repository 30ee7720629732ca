printf '%s\n' "$RECIPE" > "$TUTTI_DATA/recipe"
echo "serial=P-000$TUTTI_INSTANCE" >> "$TUTTI_OUTPUTS"
