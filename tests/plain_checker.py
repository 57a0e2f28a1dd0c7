"""A checker for Mark I recordings, in plain loops, written from docs/recordings.md.

It imports nothing of the project's, so it is an independent answer to everything that the
simulator computes. Run it as: python plain_checker.py FILE...
"""

import json
import sys


def cut(numerator, denominator):
    return abs(numerator) // denominator * (1 if numerator >= 0 else -1)


def photocells(line):
    number = int(line["stimulus"], 16) ^ int(line.get("noise", "0"), 16)
    return [number >> (399 - cell) & 1 for cell in range(400)]


class Machine:
    def __init__(self, setup):
        self.settings, self.labels = dict(setup["experiment"]), setup["labels"]
        self.wiring, self.pulled = setup["wiring"], set(setup["pulled"])
        units, r_units = len(self.wiring), max(1, (len(self.labels) - 1).bit_length())
        self.sets = [
            range(r * units // r_units, (r + 1) * units // r_units) for r in range(r_units)
        ]
        self.values = [0] * units
        self.trials = self.votes = 0

    def fires(self, unit, lit):
        bypass = self.settings["bypass"]
        x, threshold = (1, 1) if bypass else map(self.settings.get, ("excitatory", "threshold"))
        wires = self.wiring[unit]
        net = sum(lit[cell] for cell in wires[:x]) - sum(lit[cell] for cell in wires[x:])
        return net >= threshold and unit not in self.pulled

    def respond(self, line):
        lit = photocells(line)
        active = [self.fires(unit, lit) for unit in range(len(self.values))]
        sums = [sum(self.values[unit] for unit in units if active[unit]) for units in self.sets]
        answer = sum(2**r for r, total in enumerate(sums) if total > 0)
        names = ["O", "Q"] if self.settings["rule"] == "spontaneous" else self.labels
        response = names[answer] if answer < len(names) else "?"
        return active, answer, {"response": response, "sums": sums, "fired": sum(active)}

    def turn(self, total, wanted):
        if self.settings["rule"] == "spontaneous":
            return 1 if total >= 0 else 0
        return wanted if self.settings["rule"] == "forced" or total * wanted <= 0 else 0

    def reinforce(self, units, active, turn):
        firing = sum(active[unit] for unit in units)
        gain, loss = 1000, 0
        if self.settings["system"] == "gamma":
            idle = len(units) - firing
            gain, loss = (1000, cut(1000 * firing, idle)) if idle else (0, 0)
        stop = 1000 * self.settings["end_stop"]
        for unit in units:
            value = self.values[unit] + turn * (gain if active[unit] else -loss)
            self.values[unit] = max(-stop, min(value, stop))

    def trial(self, line):
        active, answer, found = self.respond(line)
        taught = self.labels.index(line.get("taught", line["label"]))
        for r, units in enumerate(self.sets):
            self.reinforce(units, active, self.turn(found["sums"][r], 1 if taught >> r & 1 else -1))
        decay = round(1000 * self.settings["decay"])
        self.values = [value - cut(value * decay, 1000) for value in self.values]
        self.trials += 1
        if self.settings["rule"] == "spontaneous":
            self.votes += self.trials * (1 if self.labels[answer] == line["label"] else -1)
        digest = 0
        for value in self.values:
            digest = (31 * digest + value) % 999_999_937
        return found | {"number": self.trials, "digest": digest}

    def is_right(self, line):
        _, answer, found = self.respond(line)
        if self.settings["rule"] == "spontaneous":
            return self.labels[answer ^ (self.votes < 0)] == line["label"]
        return found["response"] == line["label"]


def check(path):
    """Gives the final values, or raises AssertionError at the first line that differs."""
    with open(path, encoding="utf-8") as file:  # noqa: PTH123
        for number, line in enumerate(map(json.loads, file), 1):
            kind, found = line.get("line"), {}
            if kind is None:
                machine, marks = Machine(line["setup"]), []
            elif kind == "trial":
                found = machine.trial(line)
            elif kind == "change":
                machine.settings |= line["settings"]
                machine.pulled = set(line["pulled"])
            elif kind in ("test", "ask"):
                found = machine.respond(line)[2]
                marks += [machine.is_right(line)] if kind == "test" else []
            elif kind == "score":
                found = {"test_cards": len(marks), "test_correct": sum(marks)}
            assert found == {key: line[key] for key in found}, f"line {number}: found {found}"
    return machine.values


if __name__ == "__main__":
    for name in sys.argv[1:]:
        check(name)
        print(name, "agrees")
