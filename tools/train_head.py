#!/usr/bin/env python
"""The same as `derender train-head`."""

from derender.cli import main

if __name__ == "__main__":
    main("train-head")
