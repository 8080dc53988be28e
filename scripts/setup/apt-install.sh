#!/bin/sh
# Installs Debian packages without starting their services: the tests start their own servers, on loopback.
# Usage, as root: apt-install.sh "SERVICE..." PACKAGE...
set -eu
services=$1
shift

# Debian asks this file before it starts a service, and 101 means no. A site's own policy is left alone.
policy=/usr/sbin/policy-rc.d
if [ ! -e "$policy" ]; then
  trap 'rm -f "$policy"' EXIT
  trap 'exit 130' HUP INT TERM
  printf '#!/bin/sh\nexit 101\n' >"$policy"
  chmod 755 "$policy"
fi

DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 install --yes --no-install-recommends "$@"

# Otherwise they would start at the next boot, and listen on every interface.
if [ -d /run/systemd/system ]; then
  for service in $services; do
    systemctl disable --now "$service"
  done
fi
