"""The schema of a saved experiment, and its migrations."""

from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import msgspec

from explorer.analysis.protocol_file import codings_of
from explorer.analysis.saved_plan import SavedPlan, reference_entries, saved_reference
from explorer.common import writing
from explorer.common.documents import Document, Format, require
from explorer.common.errors import InputError
from explorer.tables.source import Source, content_hash
from explorer.workspace.data_file import SavedData
from explorer.workspace.data_reference import DataReference
from explorer.workspace.data_settings import DataSettings
from explorer.workspace.experiment import Experiment
from explorer.workspace.numbered_places import named_place, numbered_place
from explorer.workspace.work import Work

# Every other field of an experiment is saved under its own name, with its own type and default.
_NESTED = ("reference_file", "pinned", "page", "section", "saved_tester", "statistic")  # no file holds code
_PLAIN = [(each.name, each.type, each.default) for each in fields(Experiment) if each.name not in _NESTED]
_Settings: Any = msgspec.defstruct("_Settings", _PLAIN, kw_only=True)


class SavedExperiment(_Settings, kw_only=True):  # type: ignore[call-arg]
    plan: SavedPlan | None = None  # None where the settings allow none, which is no reason to lose them
    reference_file: dict[str, float] | None = None
    reference_order: tuple[str, ...] | None = None
    pinned: tuple["SavedExperiment", ...] = ()
    data: SavedData | None = None
    section: str = Work.section
    inquiry: dict[str, Any] = msgspec.field(default_factory=dict)  # the sections check their own settings

    @classmethod
    def of(cls, experiment: Experiment, with_plan: bool = True) -> "SavedExperiment":
        experiment = experiment.without_code()
        shares, order = reference_entries(experiment.reference_file)
        plan = None
        with suppress(InputError):
            plan = SavedPlan.of(experiment.planned) if with_plan else None
        return cls(
            **{name: getattr(experiment, name) for name, *_ in _PLAIN},
            plan=plan,
            reference_file=shares,
            reference_order=order,
            pinned=tuple(cls.of(each, with_plan or bool(each.saved_tester)) for each in experiment.pinned),
        )

    def experiment(self) -> Experiment:
        bare = Experiment(
            **{name: getattr(self, name) for name, *_ in _PLAIN},
            **numbered_place(self.section, self.inquiry),
            reference_file=saved_reference(self.reference_file, self.reference_order),
            pinned=tuple(each.experiment() for each in self.pinned),
        )
        if self.plan is None:
            return bare
        tester = self.plan.tester(bare.reference_probabilities)
        require(not (unlike := bare.unlike(tester)), f"Its plan was not made for its {' or '.join(unlike)}.")
        experiment = replace(bare, saved_tester=tester)
        require(not experiment.own or experiment.as_drawn().own_truth, "Its own truth is empty.")
        return experiment


def recorded(work: Work, with_plan: bool = True, folder: Path | None = None) -> SavedExperiment:
    """With a `folder`, the paths of data files start there."""
    saved, data = SavedExperiment.of(work.experiment, with_plan), work.data
    saved.section, saved.inquiry = work.section, dict(work.inquiry)
    if data and (data.sources or data.protocol or data.table_protocol or data.reference != DataReference()):
        saved.data = SavedData.of(data, folder)
    return saved


def restored(document: Document, folder: Path) -> Work:
    saved = FORMAT.parse(document)
    experiment, data = saved.experiment(), saved.data and saved.data.settings(folder)
    if data and saved.data and saved.data.reference is None:
        data = replace(data, reference=_shared_reference(experiment, data))
    return Work(experiment, data, saved.inquiry, saved.section)


def _shared_reference(experiment: Experiment, data: DataSettings) -> DataReference:
    """Your data went by the experiment's, but a column of expected values replaced a built-in one."""
    has_column = data.snapshot and data.snapshot.dataset.expected
    used_column = data.options.shape == "expected" or (has_column and not experiment.reference_from_file)
    if used_column or data.protocol or not experiment.kind.has_reference:
        return DataReference()
    return DataReference.of(experiment)


def _store_the_order(document: Document) -> Document:
    order = list(document["reference_file"] or ()) or None
    pinned = [_store_the_order(each) for each in document["pinned"]]
    return document | {"reference_order": order, "pinned": pinned}


def _from_version_2(document: Document) -> Document:
    """It numbered the sections, swept rows within Many runs, and began Two labs with no pair.

    An experiment that began as an example of 0.2 had two texts of its own.
    """
    settings: dict[str, Any]
    section, settings = named_place(document)
    if section == "many-runs" and document.get("sweep") == "rows":
        methods = dict.fromkeys(
            [document["method"], "tuned" if document["method"] == "classical" else "classical"]
        )
        section, settings = "sweep", {"curve_values": ", ".join(methods)}
    if section == "two-labs":
        settings = {"pairs": document.get("inquiry", {}).get("pairs", 0)}
    if section == "all-columns" and not document.get("margin"):  # which now starts with one
        settings = {"column_margin": 0.0}
    texts = [document.get(name) for name in ("question", "watch", "credit")]
    return _with_codings(document) | {
        "section": section,
        "inquiry": document.get("inquiry", {}) | settings,
        "credit": " ".join(filter(None, texts)),
        "pinned": [_from_version_2(each) for each in document.get("pinned", ())],
    }


def _with_codings(document: Document) -> Document:
    """Version 2 listed its counts' labels and bins apart, and had no hash for pasted cells."""
    data = document.get("data") or {}
    if not data.get("counted"):
        return document
    old, missing = data["counted"], data["options"].get("missing", [])
    both = zip(data["sources"], old["hashes"], strict=True)
    hashes = [content_hash(Source(text=each["text"])) if each.get("text") else kept for each, kept in both]
    codings = codings_of(old["labels"], old.get("bins"), missing, old["variable_names"])
    return document | {"data": data | {"counted": old | {"hashes": hashes, "codings": codings}}}


FORMAT = Format("experiment", SavedExperiment, migrations=(_store_the_order, _from_version_2))


def save(work: Work | Experiment, path: Path, with_plan: bool = True) -> None:
    writing.write_text(path, FORMAT.text(recorded(work if isinstance(work, Work) else Work(work), with_plan)))
