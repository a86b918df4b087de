"""What the compiler recorded: the target, the graph and each tile's memory."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Optional

import numpy as np

from tilescope.pva._base import Identified, LazyList, NotOffered, Object, recorded
from tilescope.pva._profile import Profile
from tilescope.pva.programs import ComputeSet, Program, VertexType
from tilescope.pva.variables import LoweredVariables, NotAlwaysLiveMemory, Variable


class ArchitectureName(Identified):
    """An architecture, with its ``name``."""

    def __init__(self, name: str) -> None:
        super().__init__("architecture", name)
        self.name = name

    def __repr__(self) -> str:
        return f"Architecture.{self.name}"


class IPU(Object):
    """Holds the architectures."""

    class Architecture(Object):
        """The values that scripts compare a target's architecture with."""

        Ipu1 = ArchitectureName("Ipu1")
        Ipu2 = ArchitectureName("Ipu2")
        Ipu21 = ArchitectureName("Ipu21")


class Target(Object):
    """The device: ``numTiles``, ``tilesPerIpu``, ``totalMemory`` in bytes, and ``architecture``."""

    def __init__(self, profile: Profile) -> None:
        target = profile.target
        self._clock_hz = target["clock_hz"]
        self.numTiles = target["tiles"]
        self.tilesPerIpu = target["tiles_per_ipu"]
        self.totalMemory = target["tiles"] * target["bytes_per_tile"]
        self.architecture = ArchitectureName(target["architecture"].capitalize())

    @property
    def clockFrequency(self) -> int:
        """The nominal clock, in Hz."""
        return recorded(self._clock_hz, "the clock frequency")


class Graph(Object):
    """The compiled graph, with its ``numComputeSets``."""

    def __init__(self, profile: Profile) -> None:
        self.numComputeSets = recorded(
            profile.native.compute_set_count(), "the number of compute sets"
        )


class MemoryWithGaps(Object):
    """Bytes ``includingGaps``, which decide whether a tile fits, and ``excludingGaps``."""

    def __init__(self, including_gaps: int, excluding_gaps: int) -> None:
        self.includingGaps = including_gaps
        self.excludingGaps = excluding_gaps


class CategoryMemory(Object):
    """The ``total`` bytes of one category on one tile."""

    def __init__(self, total: int) -> None:
        self.total = total


class Categories:
    """Has an attribute for each category that the profile lists, such as ``vertexCode``."""

    def __init__(self, profile: Profile, tile: int) -> None:
        self._by_name = profile.category_memory
        self._tile = tile

    def __getattr__(self, name: str) -> CategoryMemory:
        if name.startswith("_") or name not in self._by_name:
            raise NotOffered(f"the category {name}, which this profile does not list")
        return CategoryMemory(self._by_name[name].item(self._tile))


class VertexMemory(Object):
    """The ``codeBytes`` of one vertex ``type`` on one tile."""

    def __init__(self, type: VertexType, code_bytes: int) -> None:
        self.type = type
        self.codeBytes = code_bytes


class TileMemory(Object):
    """One tile's memory."""

    def __init__(self, profile: Profile, tile: int) -> None:
        self._profile = profile
        self._tile = tile

    @property
    def total(self) -> MemoryWithGaps:
        """All that is on the tile."""
        return MemoryWithGaps(self._bytes("total_including_gaps"), self._bytes("total"))

    @property
    def alwaysLiveBytes(self) -> int:
        """What is live at every step."""
        return self._bytes("always_live")

    @property
    def notAlwaysLiveBytes(self) -> int:
        """The rest, at the step where it is largest."""
        return self._bytes("not_always_live")

    @property
    def category(self) -> Categories:
        """By category. Their sum exceeds the total where variables share addresses."""
        return Categories(self._profile, self._tile)

    @property
    def vertices(self) -> list[VertexMemory]:
        """The vertex types that take any memory on the tile."""
        return [
            VertexMemory(VertexType(self._profile, name), code_bytes)
            for name, code_bytes in self._profile.native.vertex_code(self._tile)
        ]

    def _bytes(self, key: str) -> int:
        by_tile = self._profile.tile_memory.get(key)
        return int(recorded(by_tile, f"{key.replace('_', ' ')} bytes by tile")[self._tile])


class Tile(Identified):
    """A tile, with its ``memory``."""

    def __init__(self, profile: Profile, tile: int) -> None:
        super().__init__(profile, "tile", tile)
        self.memory = TileMemory(profile, tile)


class LivenessProgramStep(Object):
    """A stop on the pre-order walk of the program tree. It is not an executed step."""

    def __init__(self, profile: Profile, step: int, program: int) -> None:
        self._profile = profile
        self._step = step
        self.program = Program(profile, program)

    @property
    def notAlwaysLiveMemory(self) -> NotAlwaysLiveMemory:
        """What is live on the whole device at this step, without what always is."""
        return NotAlwaysLiveMemory(self._profile, None, self._step)

    def notAlwaysLiveMemoryForTile(self, tile: int) -> NotAlwaysLiveMemory:
        """The same for one tile."""
        return NotAlwaysLiveMemory(self._profile, self._profile.tile_number(tile), self._step)


class Compilation(Object):
    """What the compiler recorded, with the ``target`` and the ``loweredVariables``."""

    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self.target = Target(profile)
        self.loweredVariables = LoweredVariables(profile)

    @cached_property
    def graph(self) -> Graph:
        """The size of the graph."""
        return Graph(self._profile)

    @property
    def tiles(self) -> Sequence[Tile]:
        """The tiles that the profile describes: all of them, or those of one replica."""
        count = self._profile.target["described_tiles"]
        return LazyList(count, lambda tile: Tile(self._profile, tile))

    @property
    def computeSets(self) -> Sequence[ComputeSet]:
        """All compute sets, in order of id."""
        return LazyList(self.graph.numComputeSets, lambda id: ComputeSet(self._profile, id))

    @cached_property
    def programs(self) -> Sequence[Program]:
        """All programs, in order of id."""
        count = self._profile.native.program_count()
        self._profile.warn_of_news()
        return LazyList(count, lambda id: Program(self._profile, id))

    @cached_property
    def livenessProgramSteps(self) -> Sequence[LivenessProgramStep]:
        """The steps by which liveness is counted."""
        programs = np.asarray(self._profile.native.step_programs())
        self._profile.warn_of_news()
        return LazyList(
            len(programs), lambda at: LivenessProgramStep(self._profile, at, programs.item(at))
        )

    @cached_property
    def alwaysLiveVariables(self) -> list[Variable]:
        """What is live at every step, over the whole device, largest first."""
        return self._always_live(None)

    def alwaysLiveVariablesForTile(self, tile: int) -> list[Variable]:
        """The same for one tile."""
        return self._always_live(self._profile.tile_number(tile))

    def _always_live(self, tile: Optional[int]) -> list[Variable]:
        return [Variable(self._profile, row) for row in self._profile.liveness(tile).always_live()]
