"""Variables, and when they are live."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Optional

import numpy as np

from tilescope import _native
from tilescope.pva._base import Identified, LazyList, Object, recorded
from tilescope.pva._profile import Profile


class Variable(Identified):
    """A variable of the program or a group of the compiler's, with its ``name`` and ``size``."""

    def __init__(self, profile: Profile, row: _native.Named) -> None:
        super().__init__(profile, "unlowered", row[0])
        _, self.name, self.size = row


class StepRange(Object):
    """Liveness steps from ``start`` up to, but without, ``end``."""

    def __init__(self, start: int, end: int) -> None:
        self.start = start
        self.end = end


class EquivalenceClass(Identified):
    """Variables that are live at the same steps."""

    def __init__(self, profile: Profile, id: int) -> None:
        super().__init__(profile, "class", id)
        self._profile = profile
        self.id = id

    @property
    def steps(self) -> list[StepRange]:
        """When they are live. For an always-live class, one range has every step."""
        return [StepRange(*steps) for steps in self._profile.live_ranges(self.id)]


class LoweredVariable(Identified):
    """The piece of a variable on one tile, with its ``id``, ``tileId`` and ``bytes``."""

    def __init__(self, profile: Profile, id: int, tile: int, size: int, class_id: int) -> None:
        super().__init__(profile, "lowered", id)
        self._profile = profile
        self._class_id = class_id
        self._id = self.id = id
        self.tileId = tile
        self.bytes = size

    @property
    def equivalenceClass(self) -> EquivalenceClass:
        """The class that says when it is live."""
        return EquivalenceClass(self._profile, self._class_id)

    @property
    def name(self) -> str:
        """Its name, with the number of the piece."""
        return self._profile.tile_variables(self.tileId)[self.id][1]

    @property
    def hasUnloweredVar(self) -> bool:
        """Whether the report names the variable that it is a piece of."""
        return self._unlowered() is not None

    @property
    def unloweredVar(self) -> Variable:
        """The variable that it is a piece of."""
        row = recorded(self._unlowered(), f"an unlowered variable for {self.name}")
        return Variable(self._profile, row)

    def _unlowered(self) -> Optional[_native.Named]:
        id = self._profile.tile_variables(self.tileId)[self.id][4]
        return None if id is None else self._profile.unlowered.get(id)


def _variable_at(profile: Profile, row: int) -> LoweredVariable:
    columns = profile.variables
    keys = ("id", "tile", "bytes", "equivalence_class")
    return LoweredVariable(profile, *(columns[key].item(row) for key in keys))


def variables_used_by(profile: Profile, programs: Iterable[int]) -> Sequence[LoweredVariable]:
    """The allocated variables that any of the programs computes on or copies, in order of id."""
    lists = [np.asarray(profile.native.program_variables(program)) for program in programs]
    ids = np.unique(np.concatenate(lists))
    allocated = profile.variables["id"]
    rows = np.searchsorted(allocated, ids)
    rows = rows[np.searchsorted(allocated, ids, side="right") > rows]
    return LazyList(len(rows), lambda position: _variable_at(profile, rows[position]))


class LoweredVariables(Object):
    """The allocated lowered variables."""

    def __init__(self, profile: Profile) -> None:
        self._profile = profile

    @property
    def allBriefVars(self) -> Sequence[LoweredVariable]:
        """Those on all tiles. This reads them all."""
        count = len(self._profile.variables["id"])
        return LazyList(count, lambda row: _variable_at(self._profile, row))

    def forTile(self, tile: int) -> list[LoweredVariable]:
        """Those on one tile. This reads no others."""
        tile = self._profile.tile_number(tile)
        return [
            LoweredVariable(self._profile, id, tile, size, class_id)
            for id, _, size, class_id, _ in self._profile.tile_variables(tile).values()
        ]


class NotAlwaysLiveMemory(Object):
    """What is live at one step without being always live. ``bytes`` is its size."""

    def __init__(self, profile: Profile, tile: Optional[int], step: int) -> None:
        self._profile = profile
        self._liveness = profile.liveness(tile)
        self._step = step
        self.bytes = self._liveness.not_always_live_bytes(step)

    @cached_property
    def variables(self) -> list[Variable]:
        """The variables, largest first, each with the size of its live part."""
        return [Variable(self._profile, row) for row in self._liveness.not_always_live(self._step)]
