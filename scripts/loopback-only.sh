#!/usr/bin/env bash
# Runs a command in a network namespace of its own, where only loopback exists.
exec unshare --map-root-user --net sh -c 'ip link set lo up && exec "$@"' sh "$@"
