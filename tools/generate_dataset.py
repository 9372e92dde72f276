#!/usr/bin/env python
"""The same as `derender generate`."""

from derender.cli import main

if __name__ == "__main__":
    main("generate")
