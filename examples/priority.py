#!/usr/bin/env python3
"""A complete allocator: values take registers in order of spill cost, and the rest are spilled.

spillway compare -a exec:./priority.py
"""

import json
import sys
from typing import Any

Json = dict[str, Any]


def copy_partners(problem: Json) -> list[list[Json]]:
    """For each value, the other ends of its copies, the costliest copy first."""
    partners: list[list[Json]] = [[] for _ in problem["values"]]
    for copy in sorted(problem["copies"], key=lambda copy: -float(copy["cost"])):
        for near, far in (copy["to"], copy["from"]), (copy["from"], copy["to"]):
            if "value" in near and "part" not in near and "part" not in far:
                partners[near["value"]].append(far)
    return partners


def allocate(problem: Json) -> Json:
    values, registers = problem["values"], problem["registers"]
    partners = copy_partners(problem)
    given = ["spill"] * len(values)
    decisions: list[Json] = []
    for index in sorted(range(len(values)), key=lambda v: -float(values[v]["spill_cost"])):
        value = values[index]
        held = {given[other] for other in value["neighbors"]} - {"spill"}
        taken = {name for reg in held for name in registers[reg]["overlaps"]}
        free = [reg for reg in value["choices"] if reg not in taken]
        hints = [end.get("register") or given[end["value"]] for end in partners[index]]
        hinted = [reg for reg in hints if reg in free]
        if free:
            given[index] = (hinted or free)[0]
            reason = "a copy vanishes" if hinted else "it is the first that is free"
            decision = {"action": "assign", "register": given[index], "reason": reason}
        else:
            decision = {"action": "spill", "reason": "no register is free all its life"}
        decisions.append({"value": index, **decision})
    return {"registers": given, "decisions": decisions if problem["trace"] else []}


if __name__ == "__main__":
    print(json.dumps({"protocol": 1, "wants": ["interference", "copies"]}), flush=True)
    for line in sys.stdin:
        print(json.dumps(allocate(json.loads(line))), flush=True)
