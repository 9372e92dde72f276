"""Seeded damage to parsed data and to bytes."""

import os

from derender import InputError

ROUNDS = int(os.environ.get("DERENDER_FUZZ_ROUNDS", 300))


def spoiled(rng, value):
    if isinstance(value, dict) and value and rng.random() < 0.85:
        key = str(rng.choice(list(value)))
        rest = {name: item for name, item in value.items() if name != key}
        return rest if rng.random() < 0.1 else rest | {key: spoiled(rng, value[key])}
    if isinstance(value, list) and value and rng.random() < 0.85:
        at = rng.integers(len(value))
        return [*value[:at], spoiled(rng, value[at]), *value[at + 1 :]]
    junk = [
        None,
        "x",
        -1,
        0,
        1e308,
        10**400,
        float("nan"),
        [],
        {},
        [[1]],
        True,
        [0, 0, 0, 0],
        "",
        1e-320,
        {"x": 1},
    ]
    return junk[rng.integers(len(junk))]


def mangled(rng, data, words=()):
    """With a few bytes dropped, changed or repeated, or one of `words` put in."""
    at, length = rng.integers(len(data)), rng.integers(1, 9)
    options = [
        b"",
        rng.bytes(length),
        data[at : at + length] * 3,
        *(word.encode() for word in words),
    ]
    return data[:at] + options[rng.integers(len(options))] + data[at + length * rng.integers(2) :]


def count_refusals(read, path, contents):
    """Each content must be read, or refused in one line that names the file."""
    refused = 0
    for content in contents:
        path.write_bytes(content)
        try:
            read(path)
        except InputError as error:
            assert str(error).startswith(f"{path}: ") and "\n" not in str(error)
            refused += 1
    return refused
