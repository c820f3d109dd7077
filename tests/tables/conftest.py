import openpyxl
import pytest

from explorer.tables import ReadOptions, Source, read_dataset


@pytest.fixture
def save(tmp_path):
    """Text or bytes as a file."""

    def save(content, name="data.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return Source(path)

    return save


@pytest.fixture
def workbook(tmp_path):
    """Rows by sheet name, as an Excel file."""

    def workbook(name="data.xlsx", **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / name)
        return Source(tmp_path / name)

    return workbook


@pytest.fixture
def read(save):
    """The Dataset of sources, each of which may be given as its content."""

    def read(*contents, samples=1, variables=1, progress=None, **options):
        sources = [
            content if isinstance(content, Source) else save(content, f"data{number}.csv")
            for number, content in enumerate(contents, 1)
        ]
        chosen = ReadOptions(**options)
        return read_dataset(sources, chosen, samples=samples, variables=variables, progress=progress)

    return read


@pytest.fixture
def counts(read):
    """Counts by label, or by pair of labels; a list of those for two samples."""

    def counts(*contents, **options):
        dataset = read(*contents, **options)
        if len(dataset.labels) == 2:
            (rows, columns), table = dataset.labels, dataset.counts[0]
            cells = zip(table.row, table.col, table.data, strict=True)
            return {(rows[row], columns[column]): count for row, column, count in cells}
        found = [dict(zip(dataset.labels[0], sample.tolist(), strict=True)) for sample in dataset.counts]
        return found if len(found) > 1 else found[0]

    return counts


@pytest.fixture
def notes(read):
    return lambda *contents, **options: "\n".join(note.text for note in read(*contents, **options).notes)
