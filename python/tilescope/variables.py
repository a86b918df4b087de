"""All lowered variables of a report, as arrays."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from tilescope import _native
from tilescope.answers import Array, Table, object_array

if TYPE_CHECKING:
    import pandas


def _codes_and_labels(ids: Array, names: Mapping[int, str]) -> tuple[Array, Array]:
    """Positions among the distinct names, with -1 for an id that has no name."""
    labels, code_by_name = np.unique(object_array(names.values()), return_inverse=True)
    known = np.fromiter(names, dtype=np.int64, count=len(names))
    if not names:
        return np.full(len(ids), -1), labels
    order = np.argsort(known)
    found = order[np.searchsorted(known, ids, sorter=order).clip(max=len(known) - 1)]
    return np.where(known[found] == ids, code_by_name[found], -1), labels


class Variables(Table):
    """Every allocated lowered variable, in order of id, with no Python object for a row.

    The keys are ``id``, ``tile``, ``name_id``, ``bytes``, ``offset``, ``alignment``,
    ``category_id``, ``equivalence_class``, and ``unlowered_id``, which is masked for a variable
    that the compiler made. ``names`` and ``categories`` give the text for an id. The keys ``name``
    and ``category`` give it for every row, when they are asked for.
    """

    def __init__(self, report: _native.Report) -> None:
        super().__init__(
            {key: np.asarray(values) for key, values in report.variable_columns().items()}
        )
        self["unlowered_id"] = np.ma.MaskedArray(self["unlowered_id"], self["unlowered_id"] == -1)
        #: A name is without the number of the piece, so it is the same on every tile.
        self.names: dict[int, str] = report.variable_names()
        self.categories: dict[int, str] = report.category_names()

    def _coded(self, key: str) -> tuple[Array, Array]:
        names = self.names if key == "name" else self.categories
        return _codes_and_labels(self[f"{key}_id"], names)

    def __missing__(self, key: str) -> Array:
        if key not in ("name", "category"):
            return super().__missing__(key)
        codes, labels = self._coded(key)
        return object_array([*labels, None]).take(codes)

    def frame(self) -> pandas.DataFrame:
        """The variables as a pandas DataFrame, with ``name`` and ``category`` as categoricals."""
        import pandas

        frame = super().frame()
        for key in ("name", "category"):
            frame[key] = pandas.Categorical.from_codes(*self._coded(key))
        return frame
