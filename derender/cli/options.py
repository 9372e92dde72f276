"""Flags that several commands share."""

from typing import Annotated

from typer import Option

#: It goes with `derender.io.receipts.replacing`.
Overwrite = Annotated[
    bool, Option("--overwrite", help="Replace an output that this command did not write.")
]
