# Makes a Tend and its copy of a graph the service tend. Standard input has its start script.
# Arguments: the distribution, the folder with the graph, where that folder is to stay, and the unit.
set -eu
home=$1 work=$2 kept=$3
lib=/usr/local/lib/tend
unit=/etc/systemd/system/tend.service
umask 022

rm -rf $lib.new "$kept.new"
mkdir -p /usr/local/lib /usr/local/bin
cp -a "$home" $lib.new
chmod -R go=u-w $lib.new
(umask 077 && mkdir -p "$kept.new")
cp -a "$work/files" "$work/graph" "$work/deploy" "$kept.new/"
# Every user can read a unit, and the flags may hold secrets.
(umask 077 && cat >"$kept.new/start")
printf %s "$4" >$unit.new
sync -f $lib.new "$kept.new" $unit.new

rm -rf $lib "$kept"
mv $lib.new $lib
mv "$kept.new" "$kept"
mv $unit.new $unit
ln -sfn $lib/bin/tend /usr/local/bin/tend
systemctl daemon-reload
systemctl enable --quiet tend.service
systemctl restart tend.service
