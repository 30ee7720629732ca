#!/bin/sh -e
# engine.sh FOLDER docker|podman
# The first process of a machine of its own: an engine, a registry that wants a password, and no way out.
# It writes the variables that lead to the engine to FOLDER/environment, and then FOLDER/ready.
cd "$1"
PATH=$PATH:/usr/sbin:/sbin
# The real machine's sockets and engine state are out of reach.
for folder in /run /var/lib /var/cache /dev/shm; do mount -t tmpfs tmpfs $folder; done
[ ! -d /etc/docker ] || mount -t tmpfs tmpfs /etc/docker
ip link set lo up
mkdir -p home root/bin

htpasswd -Bbn reader 'pass:w0rd, "odd"' >passwords
cat >registry.yaml <<END
version: 0.1
storage: {filesystem: {rootdirectory: /var/lib/registry}}
http: {addr: "127.0.0.1:5000"}
auth: {htpasswd: {realm: test, path: "$1/passwords"}}
END
docker-registry serve registry.yaml >registry.log 2>&1 &
echo $! >registry.pid

cp /bin/busybox root/bin
for applet in sh cat echo sleep test httpd wget id; do ln -s busybox root/bin/$applet; done
tar -C root -cf root.tar .

echo "HOME=$1/home" >environment
if [ "$2" = docker ]; then
  echo "DOCKER_HOST=unix://$1/docker.sock" >>environment
  echo '{}' >daemon.json
  dockerd --config-file daemon.json --host "unix://$1/docker.sock" --data-root /var/lib/engine --exec-root /run/engine \
    --pidfile /run/engine.pid --iptables=false --exec-opt native.cgroupdriver=cgroupfs >engine.log 2>&1 &
else
  cat >containers.conf <<END
[containers]
default_ulimits = ["nofile=1024:1024", "nproc=1024:1024"]
[engine]
cgroup_manager = "cgroupfs"
events_logger = "file"
runtime = "runc"
[network]
network_backend = "netavark"
network_config_dir = "/var/lib/networks"
END
  printf '[storage]\ndriver = "overlay"\ngraphroot = "/var/lib/engine"\nrunroot = "/run/engine"\n' >storage.conf
  printf '[[registry]]\nlocation = "127.0.0.1:5000"\ninsecure = true\n' >registries.conf
  cat >>environment <<END
CONTAINERS_CONF=$1/containers.conf
CONTAINERS_STORAGE_CONF=$1/storage.conf
CONTAINERS_REGISTRIES_CONF=$1/registries.conf
END
fi
touch ready
# It ends with its stdin, also when the tests are killed. Meanwhile the shell reaps the orphans.
cat >/dev/null
exit
