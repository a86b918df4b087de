"""What ran: runs, and their steps."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Optional

import numpy as np

from tilescope.errors import NotCaptured
from tilescope.pva._base import Identified, LazyList, Object, recorded
from tilescope.pva._profile import Profile
from tilescope.pva.programs import Program

_TRANSFERS = (Program.Type.DoExchange, Program.Type.GlobalExchange, Program.Type.StreamCopyMid)


class CycleSpread(Object):
    """The ``min`` and ``max`` of a cycle over an IPU's active tiles."""

    def __init__(self, least: int, most: int) -> None:
        self.min = least
        self.max = most


class ActiveCycles(Object):
    """When a step's active tiles start, as ``cyclesFrom``, and end, as ``cyclesTo``."""

    def __init__(self, edges: tuple[int, int, int, int]) -> None:
        self.cyclesFrom = CycleSpread(*edges[:2])
        self.cyclesTo = CycleSpread(*edges[2:])


class StepOnIpu(Object):
    """A step on one IPU. ``cycles`` are those of its slowest tile."""

    def __init__(self, step: ExecutionStep, position: int) -> None:
        self._step = step
        self._position = position
        self._ipu, self.cycles = step._slices[position]

    @property
    def activeCycles(self) -> ActiveCycles:
        """Its times, counted from the start of the first run."""
        step = self._step
        return ActiveCycles(step._profile.native.step_edges(step._number, self._position))

    @property
    def dataIn(self) -> int:
        """The bytes that the IPU's tiles receive. Only exchanges and stream copies have any."""
        return self._transferred("received")

    @property
    def dataOut(self) -> int:
        """The bytes that they send."""
        return self._transferred("sent")

    def _transferred(self, key: str) -> int:
        program, profile = self._step.program, self._step._profile
        if program.type not in _TRANSFERS:
            return 0
        by_tile = recorded(profile.program_by_tile(program._id).get(key), f"the bytes {key}")
        by_ipu = by_tile.reshape(-1, profile.target["tiles_per_ipu"])
        # The lists may describe one replica, which stands for all.
        return int(by_ipu[self._ipu % len(by_ipu)].sum())


class ExecutionStep(Identified):
    """One execution of a ``program``, or a sync."""

    def __init__(self, profile: Profile, number: int) -> None:
        super().__init__(profile, "step", number)
        self._profile = profile
        self._number = number
        program, type, self._slices = profile.native.executed_step(number)
        self.program = Program(profile, program, type if program is None else "")

    @cached_property
    def cyclesByTile(self) -> list[int]:
        """The cycles that each tile spent in it."""
        return list(np.asarray(self._profile.native.cycles_by_tile(self._number)).tolist())

    @property
    def ipus(self) -> list[StepOnIpu]:
        """An entry for each IPU that the profile has the step on, ascending."""
        return [StepOnIpu(self, position) for position in range(len(self._slices))]


class Microseconds(Object):
    """The ``start`` and ``end`` of a run by the host's clock, from the Unix epoch."""

    def __init__(self, start: int, end: int) -> None:
        self.start = start
        self.end = end


class Run(Object):
    """One call of Engine::run, with its ``name`` and ``steps``."""

    def __init__(
        self,
        name: str,
        steps: Sequence[ExecutionStep],
        start_us: Optional[int],
        duration_us: Optional[int],
    ) -> None:
        self.name = name
        self.steps = steps
        self._start_us = start_us
        self._duration_us = duration_us

    @property
    def microseconds(self) -> Microseconds:
        """When it ran."""
        start = recorded(self._start_us, "when this run started")
        return Microseconds(start, start + recorded(self._duration_us, "how long this run took"))


class Execution(Object):
    """The ``steps`` and the ``runs``. Both are empty when the program was only compiled."""

    def __init__(self, profile: Profile) -> None:
        try:
            count, runs = profile.native.executed_step_count(), profile.native.runs()
        except NotCaptured:
            count, runs = 0, []
        profile.warn_of_news()
        self.steps: Sequence[ExecutionStep] = LazyList(count, lambda at: ExecutionStep(profile, at))
        self.runs = [
            Run(name, self.steps[first:end], start_us, duration_us)
            for name, first, end, start_us, duration_us in runs
        ]
