#!/bin/sh -e
# Gives one user access to one topic, or on delete takes it back.
cd "$FOLDER"
# Orders come from many deployments at once.
exec 9> lock
flock 9

for user in users/*; do
  if [ -d "$user" ] && [ "$(cat "$user/owner")" = "$TUTTI_DATA" ]; then
    rm -r "$user"
  fi
done
if [ "$TUTTI_OPERATION" != delete ]; then
  if [ -d "users/$LOGIN" ]; then
    echo "the user $LOGIN belongs to another order; choose another name" >&2
    exit 1
  fi
  mkdir -p draft
  printf '%s\n' "$TUTTI_DATA" > draft/owner
  printf '%s:%s\n' "$LOGIN" "$HASH" > draft/passwords
  printf 'user %s\ntopic %s %s/#\n' "$LOGIN" "$ACCESS" "$TOPIC" > draft/acl
  mv draft "users/$LOGIN"
fi

for file in passwords acl; do
  find users -type f -name "$file" -exec cat {} + > "$file.new"
  mv "$file.new" "$file"
done
kill -HUP "$(cat pid)"

# What Mosquitto's own file says is what status shows as actual.
awk -v login="$LOGIN" '$1 == "user" { mine = $2 == login }
  mine && $1 == "topic" { sub("/#$", "", $3); print "GRANTED_LOGIN=" login; print "GRANTED_TOPIC=" $3 }' acl >> "$TUTTI_OUTPUTS"
echo "BROKER=$FOLDER" >> "$TUTTI_OUTPUTS"
