#!/usr/bin/env bash
# A plug-in that goes wrong in the way that its argument says, but only in the function "sum".
# It and its children note their process numbers in $PIDS.
echo $$ >>"$PIDS"
case $1 in
rude) echo '{"registers": []}' ;;
future) echo '{"protocol": 2}' ;;
*) printf '{"protocol": 1}\r\n\n' ;;
esac
while read -r problem; do
    [[ $problem == *'"function":"sum"'* ]] && how=$1 || how=well
    case $how in
    crash) kill -SEGV $$ ;;
    quit) exit 3 ;;
    hang | orphan)
        sleep 100 &
        echo $! >>"$PIDS"
        [[ $how == hang ]] || exit 4
        wait
        ;;
    rubbish) echo 'thinking...' ;;
    flood) yes ;;
    short) echo '{"registers": ["r2"]}' ;;
    unknown) echo '{"placements": [{"value": 0, "register": "r99"}]}' ;;
    wrong) echo '{"registers": ["r2", "r2", "r2"]}' ;;
    refuse) echo '{"error": "not today"}' ;;
    once) echo '{"placements": []}' && exit ;;
    *) echo '{"placements": []}' ;;
    esac
done
