# A UCI engine for tests: sh mock.sh FOLDER BEHAVIOUR [OPTION LINE]...
#
# In FOLDER, `pids` gets its process id and that of a child that it leaves running, and `heard` its input.
folder=$1 behaviour=$2
shift 2
sleep 60 >/dev/null 2>&1 &
echo "$$ $!" >>"$folder/pids"
[ "$behaviour" = mute ] && exec sleep 60

while read -r line; do
    echo "$line" >>"$folder/heard"
    case $line in
    uci)
        echo "id name Mock"
        for option in "$@"; do echo "option name $option"; done
        echo uciok
        ;;
    isready)
        case $behaviour in
        unready) echo "cannot find big.nnue" ;;
        homeless) echo "info string cannot find big.nnue" && exit 1 ;;
        chatty) printf '[main] readyok\r' ;;
        *) echo readyok ;;
        esac
        ;;
    go*)
        case $behaviour in
        crash) echo "out of cheese" >&2 && exit 3 ;;
        orphan) sleep 60 & echo $! >>"$folder/pids" && exit 0 ;;
        hang) exec sleep 60 ;;
        flood) exec yes "info string $(printf '%0500d' 0)" ;;
        long) exec cat /dev/zero ;;
        crash-once) mkdir "$folder/crashed" 2>/dev/null && exit 3 || echo "bestmove h1h8" ;;
        chatty) printf '[main] info nodes 20000\r[main] bestmove h1h8\r' ;;
        slow) sleep 0.3 && echo "bestmove h1h8" ;;
        *) printf 'info nodes 7 score cp -31\r\ninfo multipv 2 score mate 1\r\n\377\nbestmove %s ponder x\r\n' "$behaviour" ;;
        esac
        ;;
    quit)
        [ "$behaviour" = saving ] && sleep 0.5 && echo saved >>"$folder/saved"
        exit 0
        ;;
    esac
done
