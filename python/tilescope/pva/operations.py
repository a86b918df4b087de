"""PopART's operations, and debug contexts."""

from __future__ import annotations

import json
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from tilescope import _native
from tilescope.pva._base import Identified, Object
from tilescope.pva._profile import Profile
from tilescope.pva.programs import Program
from tilescope.pva.variables import LoweredVariable, variables_used_by

if TYPE_CHECKING:
    from tilescope.pva import Report


class Location(Object):
    """A ``fileName`` and a ``lineNumber``. They are empty and 0 for a context that states none."""

    def __init__(self, context: _native.Context) -> None:
        self.fileName = context["file"]
        self.lineNumber = context["line"]


class DebugContext(Identified):
    """What a software layer recorded about one thing that it made, with its ``id``."""

    def __init__(self, profile: Profile, id: int) -> None:
        super().__init__(profile, "context", id)
        self._profile = profile
        self.id = id

    @property
    def _context(self) -> _native.Context:
        return self._profile.context(self.id)

    @property
    def json(self) -> str:
        """All of its keys, as JSON text."""
        context = self._context
        keys: dict[str, Any] = {"id": self.id, "layer": context["layer"], "name": context["name"]}
        if context["parent"]:
            keys["parentId"] = context["parent"]
        if context["file"]:
            keys["location"] = {
                "fileName": context["file"],
                "functionName": context["function"],
                "lineNumber": context["line"],
            }
        return json.dumps({**keys, **context["details"]})

    @property
    def layer(self) -> str:
        """JSON text whose key ``layer`` names its software layer, as scripts expect."""
        return json.dumps({"layer": self._context["layer"]})

    @property
    def parents(self) -> list[DebugContext]:
        """The context directly above it, if it has one."""
        parent = self._context["parent"]
        return [DebugContext(self._profile, parent)] if parent else []

    @property
    def location(self) -> Location:
        """The source line that it states."""
        return Location(self._context)


class Operation(Object):
    """An operation of the ``popart`` layer, in one call of the function that it is in.

    ``name`` is the user's name for it, "Call" for a call of a function, and otherwise empty.
    ``replacedDebugContext`` holds the operation that an outlined one stands for in this call.
    ``firstStepIndex`` and ``lastStepIndex`` are liveness steps.
    """

    def __init__(self, profile: Profile, call: _native.OperationCall) -> None:
        self._profile = profile
        self._programs = call["programs"]
        self.name = "Call" if call["is_call"] else call["name"]
        self.debugContext = DebugContext(profile, call["context"])
        replaced = call["replaced"]
        self.replacedDebugContext = [] if replaced is None else [DebugContext(profile, replaced)]
        self.firstStepIndex = call["first_step"]
        self.lastStepIndex = call["last_step"]

    def programs(self) -> list[Program]:
        """Its programs, in step order."""
        return [Program(self._profile, id) for id in self._programs]

    @cached_property
    def vars(self) -> Sequence[LoweredVariable]:
        """The lowered variables that its programs use."""
        return variables_used_by(self._profile, self._programs)


class OperationAnalysis(Object):
    """Has the ``operations`` with any programs, in step order. Raises without a popart layer."""

    def __init__(self, report: Report) -> None:
        profile = report._profile
        calls = profile.native.operation_calls("popart")
        profile.warn_of_news()
        self.operations = [Operation(profile, call) for call in calls]
