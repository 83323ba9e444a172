#!/usr/bin/env bash
# Installs Mynah into a clean Debian root, booted under its own systemd, and then ill-treats it. As root, after scripts/test:
#     benchmarks/appliance.sh bookworm|trixie FOLDER
# FOLDER is made by debootstrap if it is new. Needs the packages debootstrap and systemd-container.
# WHEELS may name a folder with a wheel of llama-cpp-python, to save compiling it.
# shellcheck disable=SC2016  # those commands are expanded inside the container
set -euo pipefail
cd "$(dirname "$0")/.."
suite=$1 root=$2 released=61ac70f tests=${XDG_CACHE_HOME:-$HOME/.cache}/mynah-tests
[[ -d $root ]] || debootstrap --include=systemd,systemd-sysv,dbus,ca-certificates "$suite" "$root"

# The host's certificates and downloads are lent, so that only the building takes time.
cp /etc/ssl/certs/ca-certificates.crt "$root/usr/local/share/ca-certificates/host.crt"
cat /etc/ssl/certs/ca-certificates.crt >"$root/etc/ssl/certs/ca-certificates.crt"
rm -rf "$root"/{src,released} && mkdir -p "$root"/{src,released,wheels,etc/systemd/system.conf.d} "$root/opt/mynah/models" "$root/mnt/mynah"
git ls-files -co --exclude-standard | tar -c --ignore-failed-read -T - | tar -x -C "$root/src"
git archive $released | tar -x -C "$root/released"
lend_models() { mkdir -p "$root/opt/mynah/models" && (cd "$tests/models" && cp -rn "$@" "$root/opt/mynah/models/"); }
lend_models . && rm -r "$root/opt/mynah/models/whisper-tiny-en"
[[ -z ${WHEELS:-} ]] || cp "$WHEELS"/*.whl "$root/wheels"
bundle=/etc/ssl/certs/ca-certificates.crt
lent="PIP_CERT=$bundle REQUESTS_CA_BUNDLE=$bundle PIP_FIND_LINKS=/wheels"
printf '[Manager]\nDefaultEnvironment=%s\n' "$lent" >"$root/etc/systemd/system.conf.d/lent.conf"
tar -czf "$root/neo4j.tar.gz" -C "$tests" --transform 's,^neo4j-[^/]*,neo4j-community/lib,' neo4j-5.26.30
new_home() {
    rm -rf "$root/var/lib/mynah"
    install -D -m 600 <(printf '[model]\nllm = "smollm2-360m"\n%s\n' "${1:-}") "$root/var/lib/mynah/config.toml"
}
new_home 'transcriber = "whisper-tiny-en"'

truncate -s 2G "$root.ssd" && mkfs.ext4 -qF "$root.ssd"
ssd=$(losetup --find --show "$root.ssd")
systemd-nspawn --quiet --boot --register=no --keep-unit --console=passive --directory="$root" --bind="$ssd" \
    --resolv-conf=copy-host --capability=CAP_BPF >"$root.console" 2>&1 &
container=$!
trap 'kill $container; wait $container || true; losetup --detach "$ssd"' EXIT
sleep 5
init=$(pgrep --parent $container --exact systemd)
# shellcheck disable=SC2086
inside() { nsenter --all --target "$init" env -i PATH=/usr/local/bin:/usr/sbin:/usr/bin $lent bash -ec "$1"; }
soon() { inside "for _ in {1..${2:-240}}; do { $1; } >/dev/null 2>&1 && exit; sleep 1; done; exit 1"; }
step() { printf '\n#### %s\n' "$1"; }
tell() { inside "echo '$1' | mynah chat"; }

step "With no SSD"
# On a quick line, the slow parts end before the installer does.
inside 'timeout 3600 bash -c "until grep -qs fetching /opt/mynah/models/.postponed/*; do sleep 0.1; done"
    systemctl kill --signal=KILL mynah-setup' &
killer=$!
inside 'command -v python3 >/dev/null && /src/scripts/install --dry-run | tail -n 3; /src/scripts/install'
tell "the spare key is under the blue pot"

step "The slow parts were killed, go on, and are taken up with no restart"
wait $killer
inside 'mynah status | grep "Still to set up"; systemctl restart mynah-setup'
soon "mynah status | grep 'Waiting for extraction: 0' && ! mynah status | grep 'Still to set up'" 3600
inside 'test $(systemctl show --value -p NRestarts mynah) = 0; mynah status | grep "heard again"'

step "Again, with an SSD. A container has no udev, so it is mounted by hand"
inside "mount $ssd /mnt/mynah; /src/scripts/install --neo4j /neo4j.tar.gz"
soon "mynah status | grep 'Neo4j, up to date' && test -e /mnt/mynah/backups/latest/journal.db"
inside 'mynah doctor || true; stat -c "%U %a %n" /var/lib/mynah/config.toml; systemd-analyze security mynah | tail -n 1'

step "A hung daemon is restarted"
inside 'kill -STOP $(systemctl show --value -p MainPID mynah)'
soon 'test $(systemctl show --value -p NRestarts mynah) = 1 && systemctl is-active mynah'
inside 'journalctl -u mynah | grep -i watchdog'
tell "where is the spare key" | grep "blue pot"

step "The SSD is pulled, and returns"
inside 'umount --lazy /mnt/mynah'
soon '! systemctl is-active mynah-neo4j'
tell "the ladder is in the barn"
inside 'systemctl start mynah-neo4j 2>/dev/null && exit 1; test -z "$(ls -A /mnt/mynah)"'
inside "mount $ssd /mnt/mynah"
soon "mynah status | grep 'Neo4j, up to date' && grep ladder /mnt/mynah/backups/latest/journal.db"

step "Neo4j's store is made anew, and the page is let onto the home network"
inside 'mynah rebuild --store; mynah set page.enabled=true page.address=127.0.0.1; mynah pair >/dev/null; cat /etc/systemd/system/mynah.service.d/*'
inside 'mynah set page.enabled=false'

step "An upgrade that migrates the journal and then fails to start is rolled back"
inside "cp /src/daemon/cli/voice.py /root
    echo 'MIGRATIONS += (\"SELECT 1\",)' >>/src/daemon/journal/migrations.py
    sed -i 's/notify(\"READY=1\")/raise SystemExit(1)/' /src/daemon/cli/voice.py
    /src/scripts/install 2>&1 | tail -n 2; systemctl is-active mynah"
tell "where is the ladder" | grep barn

step "A sound upgrade is switched to"
inside 'cp /root/voice.py /src/daemon/cli/; /src/scripts/install 2>&1 | grep ==; ls /opt/mynah/releases'
inside "sed -i '\$d' /src/daemon/journal/migrations.py"
tell "where is the ladder" | grep barn

step "Uninstalling keeps the data"
inside '/src/scripts/install --uninstall; test ! -e /opt/mynah; ls /var/lib/mynah/journal.db /mnt/mynah/backups/latest'

step "The last release is installed, and given memories, a list and a reminder"
inside 'umount /mnt/mynah'
new_home 'transcriber = "none"' && lend_models vosk-small-en kristin smollm2-360m # it makes the others its own way
inside '/released/scripts/install 2>&1 | tail -n 1'
for said in "the passport is in the desk drawer" "add milk to the shopping list" "add eggs to the shopping list" \
    "remind me every Friday at six pm to put the bins out"; do tell "$said"; done
all_is_there() {
    tell "where is the passport" | grep "desk drawer"
    tell "what is on the shopping list" | grep -i milk | grep -i eggs
    tell "what reminders do I have" | grep -i "bins out" | grep Friday
}
soon "mynah status | grep 'Waiting for extraction: 0'" 1200 # triples are exported too
inside 'mynah export | tail -n +2 >/root/before'

step "An upgrade from it that fails to start is rolled back"
inside "sed -i 's/notify(\"READY=1\")/raise SystemExit(1)/' /src/daemon/cli/voice.py
    /src/scripts/install 2>&1 | tail -n 1 | grep 'from before is back'; systemctl is-active mynah
    mynah export | tail -n +2 | cmp - /root/before"
all_is_there

step "A sound upgrade from it keeps everything"
inside 'cp /root/voice.py /src/daemon/cli/; /src/scripts/install 2>&1 | tail -n 1; mynah lists show | grep milk'
all_is_there
inside '/src/scripts/install --uninstall'
step "All held"
