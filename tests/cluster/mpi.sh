#!/bin/bash
# The program under a real launcher: scripts/own-network mpi.sh ORRERY SCENARIOS MODEL...
set -euo pipefail
[ -n "${ORRERY_OWN_NETWORK:-}" ] || { echo "This test changes its network and host name; give it its own." >&2; exit 1; }

orrery=$1
world=("$2/savanna.toml" --set 'world.size=[96, 61]' --threads 1 --lineage --quiet)
folder=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null || true; rm -rf "$folder"' EXIT
cd "$folder"
export TMPDIR=$folder OMPI_MCA_mpi_yield_when_idle=1

fail() { echo "FAILED: $*" >&2; exit 1; }
on() { timeout 120 mpirun --quiet --oversubscribe --bind-to none --mca btl self,vader --mca oob_tcp_if_include lo -np "$@"; }
same() {
    for file in stats.csv lineage.csv; do cmp "$1/$file" "$2/$file" || fail "$2/$file differs"; done
    [ "$(grep '"digest"' "$1/run.json")" = "$(grep '"digest"' "$2/run.json")" ] || fail "$2 has another digest"
}
refused() {
    local wanted=$1 status=0
    shift
    "$@" 2>errors || status=$?
    [ $status = 2 ] || fail "status $status from $*"
    [ "$(grep -c '^orrery:' errors)" = 1 ] || fail "not one message: $(cat errors)"
    grep -q -- "$wanted" errors || fail "'$wanted' is not in: $(cat errors)"
}

"$orrery" run "${world[@]}" --ticks 150 --out alone
for ranks in 1 2 3 4; do
    on $ranks "$orrery" run "${world[@]}" --ticks 150 --out on$ranks
    same alone on$ranks
done
[ "$(on 2 "$orrery" run "$2/meadow.toml" --ticks 5 --out told | grep -c digest)" = 1 ] || fail "not one summary"

for model in "${@:3}"; do
    "$model" run --ticks 45 --lineage --quiet --out "${model##*/}1"
    on 3 "$model" run --ticks 45 --threads 1 --lineage --quiet --out "${model##*/}3"
    same "${model##*/}1" "${model##*/}3"
done

echo "A rank is killed, and the run resumes on fewer."
on 3 "$orrery" run "${world[@]}" --ticks 1000000 --keep-every 20 --out killed 2>/dev/null &
job=$!
until [ -f killed/snapshots/000000040.snap ]; do kill -0 $job; sleep 0.01; done
pkill -KILL --newest --ns $$ --nslist net --exact orrery
if wait $job; then fail "the job did not end with an error"; fi
last=$(find killed/snapshots -name '*.snap' -printf '%f\n' | sort | tail -1)
end=$((10#${last%.snap} + 30))
on 2 "$orrery" resume killed --ticks $end --quiet
"$orrery" run "${world[@]}" --ticks $end --out unbroken
same unbroken killed

echo "Sweeps and refusals."
"$orrery" sweep "${world[@]}" --ticks 10 --replicates 5 --out swept1
on 2 "$orrery" sweep "${world[@]}" --ticks 10 --replicates 5 --out swept2
cmp swept1/runs.csv swept2/runs.csv
refused 'world.sede' on 3 "$orrery" run "${world[@]}" --set world.sede=1
refused 'not an empty' on 2 "$orrery" run "${world[@]}" --out alone
refused 'one process' on 2 "$orrery" new fresh
# Another library's launcher, whose ranks this MPI cannot find; and a batch script, which is no rank.
refused 'finds 1' env PMI_SIZE=2 PMI_RANK=0 OMPI_MCA_btl=self "$orrery" check "$2/meadow.toml"
SLURM_NTASKS=4 "$orrery" check "$2/meadow.toml" >/dev/null
mkdir plain
cp -a "$(dirname "$orrery")"/../lib/lib{orrery,april}* plain
rm plain/liborrery-cluster.so
refused 'without MPI' env LD_LIBRARY_PATH=plain SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=0 "$orrery" check "$2/meadow.toml"

echo "Two hosts, over TCP."
unshare --net --uts sleep 300 &
far=$!
until [ "$(readlink /proc/$far/ns/net)" != "$(readlink /proc/$$/ns/net)" ]; do sleep 0.01; done
there() { nsenter --preserve-credentials --target $far --net --uts "$@"; }
ip link add near type veth peer name far netns $far
ip address add 192.0.2.1/24 dev near
ip link set near up
hostname near
there sh -c 'hostname far; ip link set lo up; ip address add 192.0.2.2/24 dev far; ip link set far up'
printf '#!/bin/sh\nshift\nexec nsenter --preserve-credentials --target %s --net --uts sh -c "$*"\n' $far >enter
chmod +x enter
timeout 120 mpirun --bind-to none --mca plm_rsh_agent "$PWD/enter" --mca btl self,tcp --mca btl_tcp_if_include 192.0.2.0/24 \
    --mca oob_tcp_if_include 192.0.2.0/24 --host 192.0.2.1:1,192.0.2.2:2 -np 3 "$orrery" run "${world[@]}" --ticks 150 --out tcp
same alone tcp
sent=$(awk '/near:/ { print $10 }' /proc/net/dev)
((sent > 200000)) || fail "only $sent bytes went over the link"
echo "MPI works."
