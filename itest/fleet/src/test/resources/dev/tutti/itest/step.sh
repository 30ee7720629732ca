#!/bin/sh
# Every operation of a Part. The test steers it through files in the stage folder.
stage=STAGE
# Several users may write there.
umask 0
operation=${TUTTI_OPERATION%% *}
me=$stage/$TUTTI_NODE.$operation

if [ "$operation" != check ]; then
  echo $$ > "$me.pid"
  echo "$TUTTI_DATA" > "$stage/$TUTTI_NODE.data"
  echo "$TUTTI_NODE runs $operation"
  echo "$TUTTI_NODE $operation ${VALUE-}" >> "$stage/events"
fi
while [ -e "$me.hang" ] && [ "${VALUE-}" != mended ]; do
  sleep 0.05
done
if [ -e "$me.fail" ] || [ "${VALUE-}" = "bad $operation" ]; then
  echo "$TUTTI_NODE cannot $operation" >&2
  exit 7
fi
case $operation in
  start)
    # Each start gives another address, as a server on a free port would.
    echo >> "$TUTTI_DATA/starts"
    echo "address=$TUTTI_NODE:$(wc -l < "$TUTTI_DATA/starts")" > "$TUTTI_OUTPUTS"
    touch "$stage/$TUTTI_NODE.alive"
    ;;
  check) test -e "$stage/$TUTTI_NODE.alive" ;;
esac
