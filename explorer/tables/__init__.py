"""Files and Python data to labelled counts. The libraries for each format are imported on first use."""

from explorer.tables.dataset import Dataset, Preview, Reading, Reference
from explorer.tables.objects.python_data import dataset_of
from explorer.tables.previews import preview
from explorer.tables.reading import read_dataset
from explorer.tables.reference import REFERENCE_OPTIONS, read_reference
from explorer.tables.source import ENCODINGS, SHAPES, ReadOptions, Source
