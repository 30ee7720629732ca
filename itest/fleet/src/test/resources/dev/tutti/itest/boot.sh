#!/bin/sh
# In new mount and pid namespaces: boots the root $1, read-only, with the folders boot and state of $2 as partitions.
set -eu

mount --bind "$1" "$1"
mount -t proc proc "$1/proc"
mount -t tmpfs dev "$1/dev"
for device in null random urandom; do
  touch "$1/dev/$device"
  mount --bind "/dev/$device" "$1/dev/$device"
done
mount --bind -o ro "$2/boot" "$1/boot"
mount --bind "$2/state" "$1/var/lib/tutti"
mount -o remount,bind,ro "$1"
exec env -i PATH=/usr/bin:/bin "$(command -v unshare)" --root "$1" /init
