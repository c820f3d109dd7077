"""The part that each column plays."""

from dataclasses import dataclass

from explorer.tables.layout.columns import Column, names_of


@dataclass(frozen=True)
class Layout:
    shape: str
    labels: tuple[Column, ...]
    counts: tuple[Column, ...] = ()  # several make their names a second variable, or the samples
    group: Column | None = None
    weights: bool = False  # fractions and percentages are allowed
    unsure: bool = False  # only the look of the first rows says that these are counts

    @property
    def keys(self) -> tuple[Column, ...]:
        return (*self.labels, self.group) if self.group else self.labels

    def describe(self) -> str:
        split = f", split by {names_of([self.group])}" if self.group else ""
        if self.shape == "rows":
            return f"one row per observation of {names_of(self.labels)}{split}"
        if self.shape == "table":
            return f"a cross-table with its row labels in {names_of(self.labels)}"
        noun = "weights" if self.weights else "counts"
        return f"labels in {names_of(self.labels)} with {noun} in {names_of(self.counts)}{split}"
