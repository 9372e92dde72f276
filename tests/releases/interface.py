"""Prints the public functions and the commands of the installed release, as JSON.

At a release, save that as interface.json in a folder here, beside small files that it wrote.
"""

import inspect
import json
import re
import typing

import typer.main

import derender
from derender.cli import app
from derender.reasoning import load_model

METHODS = {
    "Derenderer": ["load", "__call__", "together"],
    "VideoState": [
        "save",
        "save_csv",
        "to_arrays",
        "to_table",
        "masks",
        "camera_at",
        "with_entities",
    ],
    "Script": ["states", "write"],
    "Camera": ["project"],
}


def _parameters(function):
    """Each one's name, whether it may be given by position, and its default."""
    return [
        [p.name, p.kind != p.KEYWORD_ONLY, None if p.default is p.empty else repr(p.default)]
        for p in inspect.signature(function).parameters.values()
        if p.kind != p.VAR_KEYWORD
    ]


def _flags(command):
    """By flag, or by place for an argument. The choices are the words of a `Literal`."""
    hints = typing.get_type_hints(command.callback)
    return {
        flag: {
            "required": option.required,
            "takes_value": not getattr(option, "is_flag", False),
            "choices": re.findall(r"'([\w-]+)'", repr(hints[option.name])),
        }
        for place, option in enumerate(command.params)
        for flag in (
            [*option.opts, *option.secondary_opts] if option.opts[0][0] == "-" else [f"#{place}"]
        )
    }


def interface():
    public = {name: getattr(derender, name) for name in derender.__all__}
    functions = {name: value for name, value in public.items() if inspect.isfunction(value)}
    for owner, names in METHODS.items():
        functions |= {f"{owner}.{name}": getattr(public[owner], name) for name in names}
    functions["reasoning.load_model"] = load_model
    commands = typer.main.get_command(app).commands
    return {
        "names": {name: list(getattr(v, "model_fields", [])) for name, v in public.items()},
        "functions": {name: _parameters(function) for name, function in functions.items()},
        "commands": {name: _flags(command) for name, command in commands.items()},
    }


if __name__ == "__main__":
    print(json.dumps(interface()))
