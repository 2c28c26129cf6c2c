# Runs "$@", and ends all that it started once it exits or descriptor 3 closes.
exec 4<&0
"$@" <&4 3<&- 4<&- &
program=$!
exec </dev/null >/dev/null 2>&1 4<&-
PATH=/usr/bin:/bin:$PATH
{ read -r _ <&3; kill -TERM $program; sleep 1; kill -KILL $program; } &
wait $program
status=$?

# On Linux orphans become this shell's children, so each round reaches one generation further.
# `kill` fails for one that has only just gone, and for ever for another user's.
failures=0
while children=; read -r children </proc/$$/task/$$/children; [ -n "$children" ] && [ $failures -lt 10 ]; do
  kill -KILL $children || failures=$((failures + 1))
  sleep 0.01
done
trap '' TERM
kill -TERM 0
exit $status
