#!/usr/bin/env python
"""The same as `derender evaluate`."""

from derender.cli import main

if __name__ == "__main__":
    main("evaluate")
