#!/usr/bin/env bash
# plot, sweep, report and diff: their figures, their files, and names that try to be more than text.
# shellcheck source=tests/support/common.sh
source tests/support/common.sh
needs jq gnuplot
results=$scratch/results.jsonl
corpus=$scratch/corpus.jsonl
spillway generate --target arm32 -n 6 --classes 0 --pairs 0 -o "$corpus"
spillway compare "$corpus" -a linear,irc,local --regs 4 -o "$results" >/dev/null

# Every kind, with its axes' labels and the allocators' colours; and every format.
while read -r kind label; do
    expect_status 0 spillway plot "$results" --kind "$kind" -o "$scratch/$kind.svg"
    grep -qF "$label" "$scratch/$kind.svg" || fail "$kind lacks the label '$label'"
    grep -qF 'rgb(221, 204, 119)' "$scratch/$kind.svg" || fail "$kind lacks the colour of local"
done <<'EOF'
totals loads from spill slots
ratios cost ratio to linear
scatter cost + 1 with local
tradeoff time to allocate
scaling instructions in the function
EOF
expect_status 0 spillway plot "$results" -o "$scratch/a plot.PNG"
expect_equal "$(head -c 4 "$scratch/a plot.PNG" | tail -c 3)" PNG
expect_status 0 spillway plot "$results" -o "$scratch/plot.pdf"
expect_equal "$(head -c 4 "$scratch/plot.pdf")" %PDF
expect_status 2 spillway plot "$results" -o "$scratch/plot.gif"
expect_error ".svg, .png or .pdf"
expect_status 2 spillway plot "$results" --kind sweep -o "$scratch/none.svg"
expect_error "neither --regs nor an option varies"

# The kept data holds the totals, and the kept script draws the same picture.
expect_status 0 spillway plot "$results" -a irc --keep -o "$scratch/|kept.svg"
expect_equal "$(grep -A1 '"Reloads" "irc"' "$scratch/|kept.dat" | awk 'NR == 2 { print $2 }')" \
    "$(jq -s 'map(select(.allocator == "irc").reloads) | add' "$results")"
mv "$scratch/|kept.svg" "$scratch/first.svg"
(cd "$scratch" && gnuplot ./*kept.gp)
cmp "$scratch/first.svg" "$scratch/|kept.svg"

expect_status 2 env PATH=/nowhere "$SPILLWAY" plot "$results" -o "$scratch/bare.svg"
expect_error "install gnuplot-nox"
[[ -s $scratch/bare.gp && -s $scratch/bare.dat && ! -e $scratch/bare.svg ]] || fail "no script without gnuplot"
expect_status 0 env PATH=/nowhere "$SPILLWAY" report "$results" -o "$scratch/bare.html"
expect_error "no plots"

# A sweep's figures are those of separate comparisons, and its shards join to the same table.
sweep=(spillway sweep "$corpus" -a "linear,irc" --regs "3-7:2,4" --measure reloads)
expect_status 0 "${sweep[@]}" -o "$scratch/sweep.jsonl" --plot "$scratch/sweep.svg"
expect_equal "$(awk '$1 == 4 { print $3 }' "$scratch/out")" "$(jq -s 'map(select(.allocator == "irc").reloads) | add' "$results")"
expect_equal "$(awk '$1 + 0 { printf "%s ", $1 }' "$scratch/out")" "3 4 5 7 "
grep -qF "registers in each bank" "$scratch/sweep.svg" || fail "the sweep's axis has no label"
mv "$scratch/out" "$scratch/whole"
for shard in 1 2; do "${sweep[@]}" --shard $shard/2 -o "$scratch/shard$shard.jsonl" >/dev/null; done
spillway sweep "$scratch"/shard?.jsonl --measure reloads | cmp - "$scratch/whole"
expect_status 2 spillway sweep "$scratch/shard1.jsonl"
expect_status 0 spillway plot "$scratch/sweep.jsonl" --measure reloads -o "$scratch/again.svg"
cmp "$scratch/sweep.svg" "$scratch/again.svg"
expect_status 0 spillway sweep "$corpus" -a local --regs 4 --option reuse=on,off -o "$scratch/option.svg"
expect_output off
expect_status 2 spillway sweep "$corpus" --regs 9-4
expect_error "not a range"

# Plug-ins whose names give one colour are told apart, and a total that lacks a function says so.
jq -c '.allocator |= ({"irc": "./a.so", "local": "./h.so"}[.] // .) | if .position == 0 then .status = "crashed" else . end' \
    "$results" >"$scratch/plugins.jsonl"
expect_status 0 spillway plot "$scratch/plugins.jsonl" --keep -o "$scratch/plugins.svg"
expect_equal "$(grep keyentry "$scratch/plugins.gp" | grep -o '#[0-9a-f]*' | sort -u | wc -l)" 3
grep -qF "some functions have no result" "$scratch/plugins.svg" || fail "the bars do not say what they lack"
expect_status 2 spillway plot "$scratch/plugins.jsonl" -a ./a.so --kind ratios -o "$scratch/empty.svg"
expect_error "nothing for that plot"
expect_status 2 spillway plot "$results" --measure cost -o "$scratch/ignored.svg"

# Regressions
expect_status 0 spillway diff "$results" "$results"
jq -c 'if .allocator == "irc" then .cost = (.cost + 1) * 1.1 - 1 else . end | .corpus |= "elsewhere/" + .' "$results" >"$scratch/worse.jsonl"
expect_status 1 spillway diff "$results" "$scratch/worse.jsonl" --format json
expect_equal "$(jq -c 'map(select(.verdict == "regressed") | [.allocator, (.ratio * 1000 | round)])' "$scratch/out")" '[["irc",1100]]'
expect_status 0 spillway diff "$results" "$scratch/worse.jsonl" --tolerance 11
expect_status 0 spillway diff "$results" "$scratch/worse.jsonl" --measure bytes
expect_status 0 spillway diff "$scratch/worse.jsonl" "$results"
sed '$d' "$results" >"$scratch/short.jsonl"
expect_status 1 spillway diff "$results" "$scratch/short.jsonl" --tolerance 1000
expect_output "no longer has a result"

expect_status 0 spillway report "$results" -o "$scratch/tables.tex"
grep -qF '\begin{tabular}' "$scratch/tables.tex" || fail "no LaTeX table"

# Names stay text, in gnuplot and in the page.
name="=\`touch $scratch/ran\`\"'</script><script>alert(1)</script>%s_é"
jq -c --arg name "$name" '.function += $name | .target = $name | if .allocator == "irc" then .allocator = $name else . end' \
    "$results" >"$scratch/named.jsonl"
expect_status 0 spillway plot "$scratch/named.jsonl" -o "$scratch/named.svg"
grep -qF '&lt;script>alert(1)&lt;/script>%s_é' "$scratch/named.svg" || fail "the name is not in the plot as it was"
if grep -q '<script' "$scratch/named.svg"; then fail "the name became an element"; fi
expect_status 0 spillway report "$scratch/named.jsonl" -o "$scratch/report.html"
[[ ! -e $scratch/ran ]] || fail "gnuplot ran a name"

# shellcheck source=tests/support/browser.sh
source tests/support/browser.sh
test_page "$scratch/report.html" <<'EOF'
const ratios = () => all("#list tbody tr:first-child td:last-child").map((cell) => Number(cell.textContent));
checkEqual(all("#summary tr:has(td)").length, 3);
check(all("#figures img").length >= 5 && all("#figures img").every((image) => image.naturalWidth > 0), "the plots load");
check(textsOf("#list .name").every((name) => name.endsWith("<script>alert(1)<\/script>%s_é")), "names are text");
check(one("#list code").textContent.includes(`"'\\''<\/script>`), "the command quotes the name");
check(new Set(ratios()).size > 1, "there is something to sort");
checkEqual(ratios(), ratios().sort((a, b) => b - a));
click('#list th[data-key="ratio"]');
checkEqual(ratios(), ratios().sort((a, b) => a - b));
one("#allocator").value = "local";
one("#allocator").dispatchEvent(new Event("change"));
checkEqual([...new Set(textsOf("#list td:nth-child(3)"))], ["local"]);
check(one("#latex").textContent.includes("\\begin{tabular}"), "the LaTeX is there");
EOF
