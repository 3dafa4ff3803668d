#!/usr/bin/env python3
"""A plug-in that relies on intervals alone: it places each live range where there is room."""

import json
import sys

print(json.dumps({"protocol": 1, "wants": ["intervals"]}), flush=True)
for line in sys.stdin:
    problem = json.loads(line)
    registers = problem["registers"]
    busy = {
        name: {point for start, end in about["blocked"] for point in range(start, end)}
        for name, about in registers.items()
    }
    placements = []
    for index, value in enumerate(problem["values"]):
        for start, end in value["ranges"]:
            points = range(start, end)
            for name in problem["classes"][value["class"]]:
                if busy[name].isdisjoint(points):
                    for other in registers[name]["overlaps"]:
                        busy[other].update(points)
                    placements.append(
                        {"value": index, "register": name, "from": start, "to": end}
                    )
                    break
    proved = problem["options"].get("claim") == "yes"
    print(json.dumps({"placements": placements, "proved": proved}), flush=True)
