"""How a sample was drawn, and the variance that follows from it.

The svy library gives the same figures, but adds about 400 MB to an installation and is slower over many estimates.
"""

from typing import Literal

import numpy as np

from analysis.arrays import MISSING, Floats, Ints, Labels
from analysis.errors import AnalysisError

Lonely = Literal["error", "adjust", "average", "certainty"]


class Design:
    """Clusters drawn with replacement within strata. Build it once, from every row, and use it for every estimate.

    Without `clusters`, each row is one. A row of weight 0 belongs to the design, and enters no estimate.
    """

    def __init__(
        self,
        rows: int,
        *,
        strata: Labels | None = None,
        clusters: Labels | None = None,
        weights: Floats | None = None,
        lonely: Lonely = "error",
        needs_intervals: bool = True,
    ) -> None:
        self.weights = np.ones(rows) if weights is None else weights
        if not (np.isfinite(self.weights) & (self.weights >= 0)).all() or not self.weights.any():
            raise AnalysisError("every weight must be 0 or more, and at least one must be above 0")
        stratum = strata.codes if strata else np.zeros(rows, np.intp)
        cluster = clusters.codes if clusters else np.arange(rows)
        if (stratum == MISSING).any() or (cluster == MISSING).any():
            raise AnalysisError("every row needs its stratum and its cluster")
        # Cluster 1 of one stratum is not cluster 1 of another.
        _, first_rows, self._cluster = np.unique(
            stratum * (cluster.max() + 1) + cluster, return_index=True, return_inverse=True
        )
        found, self._stratum, self._sizes = np.unique(stratum[first_rows], return_inverse=True, return_counts=True)
        self.lonely = lonely
        self.lonely_strata = [strata.levels[code] for code in found[self._sizes == 1]] if strata else []
        self._refuse_lonely_strata(needs_intervals)

    def variance(self, rows: Ints, influence: Floats) -> float:
        """The variance of an estimate to which each row adds its `influence`. Clusters with no such row count as 0."""
        totals = np.bincount(self._cluster[rows], influence, len(self._stratum))
        shared = self._sizes > 1
        # Influences sum to 0, so a lonely cluster left uncentred is measured from the mean of all clusters.
        centres = np.where(shared, np.bincount(self._stratum, totals) / self._sizes, 0)
        squares = np.bincount(self._stratum, (totals - centres[self._stratum]) ** 2)
        variance = float((squares[shared] * self._sizes[shared] / (self._sizes[shared] - 1)).sum())
        if self.lonely == "adjust":
            return variance + float(squares[~shared].sum())
        if self.lonely == "average":
            used = self._clusters_used(rows) > 0
            return variance * int(used.sum()) / max(1, int((used & shared).sum()))
        return variance

    def degrees_of_freedom(self, rows: Ints) -> int:
        """Clusters minus strata, among those that hold one of these rows."""
        used = self._clusters_used(rows)
        return int(used.sum() - np.count_nonzero(used))

    def _clusters_used(self, rows: Ints) -> Ints:
        used = np.zeros(len(self._stratum), np.bool_)
        used[self._cluster[rows]] = True
        return np.bincount(self._stratum[used], minlength=len(self._sizes))

    def _refuse_lonely_strata(self, needs_intervals: bool) -> None:
        if needs_intervals and (self._sizes == 1).all():
            where = "every stratum has" if len(self._sizes) > 1 else "the sample has"
            raise AnalysisError(f"{where} only one cluster or person, and an interval needs at least two")
        if self.lonely_strata and self.lonely == "error":
            names = ", ".join(map(repr, self.lonely_strata[:10]))
            raise AnalysisError(
                f"a stratum with only one cluster has no variance of its own: {names}. Merge it with a similar"
                " stratum, or choose --lonely adjust (cautious), average or certainty"
            )
