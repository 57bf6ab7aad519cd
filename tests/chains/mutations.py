"""Random damage to parsed JSON and to text, for tests that nothing wrong gets through."""

import copy

JUNK = [None, True, -1, 0, 1, 2, 99, 0.5, "", "0", "-1", "1", "2", "1/2", "1/0", "0x3", "x", [], [[]], {}]


def places(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from places(value[key])


def damaged(certificate, random):
    changed = copy.deepcopy(certificate)
    for _ in range(random.choice([1, 1, 2])):
        holder, key = random.choice([*places(changed["problem"]), *places(changed["proof"])])
        if random.random() < 0.15:
            del holder[key]
        elif isinstance(holder, list) and random.random() < 0.3:
            holder.insert(key, copy.deepcopy(random.choice(holder)))
        else:
            holder[key] = copy.deepcopy(random.choice(JUNK))
    return changed


def mistyped(source, random):
    letters = list(source)
    for _ in range(random.randint(1, 3)):
        at = random.randint(0, len(letters))
        letters[at : at + random.randint(0, 2)] = random.choice(
            ["", "e9999999999", *'"{},;\n\t\\/.-%e01 \0é²']
        )
    return "".join(letters)
