"""Turns a Python call into the arguments of the command line."""

import os
from collections.abc import Iterable, Mapping
from typing import Union

Path = Union[str, bytes, "os.PathLike[str]"]


def _encoded(value: object) -> bytes:
    return os.fsencode(value if isinstance(value, (bytes, os.PathLike)) else str(value))


def _operand(path: Path) -> bytes:
    name = os.path.expanduser(os.fsencode(path))
    return b"./" + name if name.startswith(b"-") else name


def arguments_for(
    command: str, paths: Iterable[Path], options: Mapping[str, object]
) -> list[bytes]:
    """``group_depth=2`` becomes ``--group-depth 2``.

    True gives the flag alone, False and None give nothing, and a list repeats the option.
    """
    arguments = [_encoded(command.replace("_", "-")), *map(_operand, paths)]
    for name, given in options.items():
        flag = _encoded("--" + name.replace("_", "-"))
        for value in given if isinstance(given, (list, tuple)) else [given]:
            if value is True:
                arguments.append(flag)
            elif value is not None and value is not False:
                arguments += [flag, _encoded(value)]
    return arguments
