# Sourced by a benchmark that needs a disposable host: runs that script again inside one, and exits.
"$root/tend" --version
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/host"
mkfifo "$scratch/life" "$scratch/init"
"$root/itests/host/boot" "$scratch/host" "$("$root/itests/host/image" base)" "--bind-ro=$root" ${host_options-} \
  <"$scratch/life" >"$scratch/init" &
exec 3>"$scratch/life"
read -r init <"$scratch/init"
status=0
nsenter --target "$init" --all "$(readlink -f "$0")" "$@" 3>&- || status=$?
exec 3>&-
wait
exit $status
