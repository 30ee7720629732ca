#!/bin/sh -e
cd "$TUTTI_DATA"
mkdir -p users
touch passwords acl
cat > mosquitto.conf <<CONF
listener $PORT 127.0.0.1
user $(id -un)
allow_anonymous false
password_file $TUTTI_DATA/passwords
acl_file $TUTTI_DATA/acl
CONF
echo "FOLDER=$TUTTI_DATA" >> "$TUTTI_OUTPUTS"
