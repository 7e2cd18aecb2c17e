"""What the binding offers, from the output of `atenbind ir` in the file that ATB_IR names."""

import json
import os
from pathlib import Path
from typing import Any

IR = json.loads(Path(os.environ["ATB_IR"]).read_text())
SPACES = [{"functions": IR["runtime"] + IR["operators"], "enums": IR["enums"]}, *IR["namespaces"]]
FUNCTIONS = {function["name"]: function for space in SPACES for function in space["functions"]}
TYPES = {type["key"]: type for type in IR["types"]}
ENUMS = {
    enum["name"]: {member["short_name"]: member["value"] for member in enum["members"]}
    for space in SPACES
    for enum in space["enums"]
}
ERROR_KINDS = next(
    [member["name"] for member in enum["members"]]
    for enum in IR["enums"]
    if enum["name"] == "ErrorKind"
)


def bind(name: str, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> dict[str, Any]:
    """The arguments of a call, by their parameters' names."""
    names = [parameter["name"] for parameter in FUNCTIONS[name]["parameters"]]
    given = dict(zip(names, arguments, strict=False))
    if len(arguments) > len(names) or not keywords.keys() <= set(names) - given.keys():
        raise TypeError(f"{FUNCTIONS[name]['schema']} cannot take {[*keywords]}")
    return given | keywords
