#!/bin/sh
# Makes a root file system in $1 that has BusyBox, the libraries that the manual lists, and nothing else.
set -eu
umask 022

mkdir "$1"
cd "$1"
mkdir -p bin boot dev etc proc tmp usr/lib/locale
cp /bin/busybox bin
for applet in $(bin/busybox --list); do
  [ -e "bin/$applet" ] || ln -s busybox "bin/$applet"
done
folder=/lib/$(uname -m)-linux-gnu
for library in libc.so.6 libm.so.6 libgcc_s.so.1 libstdc++.so.6 libz.so.1; do
  cp --parents "$folder/$library" .
done
cp --parents "$(ldd /bin/sh | grep -o '/lib[^ ]*/ld-linux[^ ]*' | head -n 1)" .
cp -R /usr/lib/locale/C.utf8 usr/lib/locale
echo '127.0.0.1 localhost' >etc/hosts
echo 'root:x:0:0::/:/bin/sh' >etc/passwd

# An init that is not systemd, and takes the command and its variables from the unit.
cat >init <<'INIT'
#!/bin/sh
unit=/etc/systemd/system/multi-user.target.wants/tutti-agent.service
while :; do
  env $(sed -n 's/^Environment=//p' $unit) $(sed -n 's/^ExecStart=//p' $unit)
  sleep 1
done
INIT
chmod +x init
