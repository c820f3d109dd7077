"""All that two labs must share, and no data."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import UNSET

from explorer.analysis.codebook import Codebook
from explorer.analysis.protocol_file import FORMAT, SavedProtocol
from explorer.analysis.saved_plan import reference_entries, saved_reference
from explorer.analysis.shared_file import SharedFile
from explorer.common import InputError, checks
from explorer.common.documents import read_document, require, undamaged
from explorer.tables.dataset import Reference
from explorer.testers import CriticalValue, Tester, Verdict, check_tester

FROM_FILE = "file"  # in an experiment, the reference that came with labels of its own


@dataclass(frozen=True)
class Protocol(SharedFile):
    """All that two labs must share: a tester and its seed.

    Parameters
    ----------
    tester : Tester
    seed : int
    reference : optional
        For identity, the `labels` and their `probabilities`. By default the labels are 1 to n.

    Examples
    --------
    >>> tester = explorer.plan("identity", reference=[0.5, 0.3, 0.2], epsilon=0.1, rho=0.1)
    >>> explorer.Protocol(tester, seed=7).reference.labels
    ('1', '2', '3')
    """

    format = FORMAT

    tester: Tester
    seed: int
    reference: Reference | None = None
    order_is_lost: bool = field(default=False, repr=False)  # see `protocol_file`
    codebook: Codebook | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        check_tester(self.tester)
        if self.tester.procedure.calibrated:
            raise InputError(
                "An own statistic cannot go into a protocol, since no saved file holds code. Plan with a "
                "built-in method, or share the function and the seed with the other lab yourself.",
                "statistic",
            )
        object.__setattr__(self, "seed", checks.seed(self.seed))
        if self.tester.kind.has_reference and self.reference is None:
            probabilities = self.tester.domain.reference.tolist()
            labels = self.tester.labels or tuple(str(number) for number, _ in enumerate(probabilities, 1))
            object.__setattr__(self, "reference", Reference(labels, tuple(probabilities)))

    def test(self, *counts: Any) -> Verdict:
        """Gives the verdict under the protocol's seed.

        Parameters
        ----------
        *counts : array_like of int
            As for `Tester.test`. For identity they follow `reference.labels`.

        Returns
        -------
        Verdict

        Raises
        ------
        InputError
            As `Tester.test` does, or if a version 1 file has lost the order of its reference.

        Examples
        --------
        >>> tester = explorer.plan("uniformity", n=6, epsilon=0.1, rho=0.1)
        >>> explorer.Protocol(tester, 7).test([2000, 800, 800, 800, 800, 800]).reject
        True
        """
        if self.order_is_lost and not all(hasattr(each, "keys") for each in counts):
            raise InputError(
                "This protocol's file had its keys sorted, which lost the order of the reference's labels. "
                "Use the file as it was first saved, or test data that has labels.",
                "counts",
            )
        return self.tester.test(*counts, seed=self.seed)

    def settings(self) -> dict[str, Any]:
        """The fields of an experiment that plans likewise."""
        tester = self.tester
        settings = {name: getattr(tester, name) for name in ("property", "method", "epsilon", "rho")}
        settings |= dict(zip(tester.kind.size_names, tester.domain.shape, strict=True))
        settings |= {"repetitions": None, "margin": 0.0} | dict(tester.options)
        settings |= {"seed": self.seed, "solve_for": "rows", "threshold": tester.fixed_threshold}
        settings["proved"] = bool(tester.bounds)
        if self.reference:
            settings |= {"reference": FROM_FILE, "reference_file": self.reference, "fitted": tester.fitted}
        return settings

    def _entries(self) -> Any:
        pairs = zip(self.tester.laws, self.tester.thresholds(self.seed), strict=True)
        shares, order = reference_entries(self.reference)
        return SavedProtocol.of(
            self.tester,
            seed=self.seed,
            # χ²'s threshold depends on how many categories the data shows.
            thresholds=[None if isinstance(law, CriticalValue) else value for law, value in pairs],
            reference=shares,
            codebook=self.codebook,
            fitted=self.tester.fitted or UNSET,
            reference_order=None if self.order_is_lost else order,
        )

    @classmethod
    def _of(cls, saved: SavedProtocol) -> "Protocol":
        reference = saved_reference(saved.reference, saved.reference_order)
        tester = saved.tester(reference and reference.probabilities).with_fitted(saved.fitted or 0)
        numbers = tuple(str(number) for number in range(1, tester.domain.shape[0] + 1))
        if reference and reference.labels != numbers:  # those are what a reference without labels gets
            tester = replace(tester, labels=reference.labels)
        order_is_lost = bool(reference) and saved.reference_order is None
        return cls(tester, saved.seed, reference, order_is_lost, saved.codebook)

    def _check(self, saved: SavedProtocol) -> None:
        written, derived = (np.array(each.thresholds, float) for each in (saved, self._entries()))
        require(np.allclose(written, derived, 1e-12, 0, True), "Its thresholds are not its seed's.")
        variables = len(self.codebook.codings) if self.codebook else self.tester.kind.variables
        require(variables == self.tester.kind.variables, "Its codings do not fit its plan.")


def load_protocol(path: Path | str) -> Protocol:
    """From a protocol's file, or from a result's."""
    kind, document = read_document(path)
    if kind not in ("protocol", "result"):
        what = "an experiment" if kind == "experiment" else f"a {kind}"
        raise InputError(f"{Path(path).name} is {what}. Choose a file that was saved as a protocol.")
    with undamaged(Path(path).name):
        return Protocol.recorded(document if kind == "protocol" else document["protocol"])


def save_protocol(protocol: Protocol, path: Path) -> str:
    """Gives its fingerprint."""
    protocol.save(path)
    return protocol.fingerprint()
