# shellcheck shell=bash disable=SC2154
# Drives pages in headless Chromium. Source it after common.sh.

needs chromium

browser() {
    local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-sync
        --disable-background-networking --disable-component-update --hide-scrollbars --enable-logging=stderr)
    if ((EUID == 0)); then flags+=(--no-sandbox); fi
    timeout 300 chromium "${flags[@]}" --user-data-dir="$(mktemp -d -p "$scratch")" "$@" 2>"$scratch/browser.log"
}

# with_script PAGE: prints the page with browser.js before its own scripts, and after them the
# script on standard input as the body of an async function.
with_script() {
    sed '/<head>/q' "$1"
    echo "<script>$(<"$(dirname "${BASH_SOURCE[0]}")/browser.js")</script>"
    sed '1,/<head>/d' "$1"
    echo "<script>runTest(async () => { $(cat) });</script>"
}

# test_page PAGE <SCRIPT: fails if the script throws or checks nothing, or on any console error.
test_page() {
    with_script "$1" >"$scratch/tested.html"
    local verdict
    verdict=$(browser --window-size=1400,900 --virtual-time-budget=60000 --dump-dom "file://$scratch/tested.html" |
        sed -n 's/.*<output id="verdict">\([^<]*\).*/\1/p' | tail -1)
    [[ $verdict == passed ]] || fail "$1: ${verdict:-the script did not finish: $(tail -5 "$scratch/browser.log")}"
    if grep CONSOLE "$scratch/browser.log" >&2; then fail "$1 wrote to the console"; fi
}

# screenshot PAGE PICTURE.png WIDTH,HEIGHT: PAGE is an absolute path, and may end in a #fragment.
screenshot() { browser --window-size="$3" --virtual-time-budget=5000 --screenshot="$2" "file://$1" >/dev/null; }
