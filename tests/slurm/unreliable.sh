#!/bin/sh
# Stands in for kwet on the nodes, and spoils one task of each of the first three rounds.
# Its arguments begin: worker RUN --round R --task T
run=$2 round=$4 task=$6
echo "$round $task $SLURMD_NODENAME" >>"$run.tasks"
first_time() { mkdir "$run.$round" 2>/dev/null; }
case $round-$task in
0-1) first_time && kill -KILL $$ ;;
1-0) "$KWET" "$@" & ;;
2-1)
    if first_time; then
        # Played in a copy, so that the trainer never sees the whole shard.
        cp -r "$run/config.toml" "$run.$round"
        mkdir -p "$run.$round/orders/${PWD##*/}"
        cp order.json player.kwet "$run.$round/orders/${PWD##*/}"
        "$KWET" worker "$run.$round" --round "$round" --task "$task"
        exec head -c 500 "$run.$round/orders/${PWD##*/}/task-1.shard" >task-1.shard
    fi
    ;;
esac
"$KWET" "$@"
wait
