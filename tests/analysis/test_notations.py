"""One table, written in several ways, gives one result in `analyse` and in `compare`."""

import json
import re

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.cli import main
from explorer.tables import ReadOptions, Source, dataset_of
from explorer.tables.counting.all_columns import read_columns
from explorer.tables.formats import decoding

PLAN = {"epsilon": 0.2, "rho": 0.1, "seed": 7}
ROWS = 300
RNG = np.random.default_rng(3)
ORDERS = pd.DataFrame(
    {
        "created": pd.Timestamp("2024-01-01") + pd.to_timedelta(RNG.integers(40_000, size=ROWS), "min"),
        "born": pd.Timestamp("1980-01-01") + pd.to_timedelta(RNG.integers(900, size=ROWS), "D"),
        "net_amount": RNG.normal(500, 900, ROWS).round(2),
        "discount": RNG.choice([0, 0.05, 0.25], ROWS),
        "items": RNG.integers(1, 200, ROWS),
        "weight": RNG.integers(1, 900, ROWS),
    }
)


@pytest.fixture
def save(tmp_path):
    def save(frame, name="saved.csv", **how):
        frame.to_csv(tmp_path / name, index=False, **how)
        return tmp_path / name

    return save


def counted(first, second, column):
    """The two tables' counts and the notes, first as `analyse` reads them and then as `compare` does."""
    options = ReadOptions(columns=column)
    dataset = dataset_of([first, second], options, samples=2, variables=1)
    report = explorer.compare(first, second, columns=column, **PLAN)
    return [
        ([side.tolist() for side in counts], " ".join(note.text for note in notes))
        for counts, notes in (
            (dataset.counts, dataset.notes),
            (report.columns[next(iter(report.columns))].result.dataset.counts, report.notes),
        )
    ]


@pytest.mark.parametrize(
    ("column", "write"),
    [
        ("created", lambda moment: f"{moment:%m/%d/%Y %I:%M %p}"),
        ("born", lambda day: f"{day:%d.%m.%y}"),
        ("net_amount", lambda amount: f"${amount:,.2f}" if amount > 0 else f"(${-amount:,.2f})"),
        ("net_amount", lambda amount: f"{amount} kg"),
        ("discount", lambda share: str(share).replace(".", ",")),
    ],
)
def test_another_notation_gives_the_same_counts(save, column, write):
    clean = save(ORDERS, "clean.csv")
    other = save(ORDERS.assign(**{column: ORDERS[column].map(write)}))
    for (first, second), _ in counted(other, clean, column):
        assert (first, sum(first), 3 <= len(first) <= 12) == (second, ROWS, True)


def test_serial_numbers_are_read_as_dates_beside_dates(save):
    clean = save(ORDERS, "clean.csv")
    serial = save(ORDERS.assign(created=(ORDERS.created - pd.Timestamp("1899-12-30")) / pd.Timedelta(days=1)))
    for (first, second), notes in counted(clean, serial, "created") + counted(serial, clean, "created"):
        assert first == second and "was read as 2024-01-" in notes


def test_a_note_shows_how_a_cell_was_read(save):
    path = save(pd.DataFrame({"day": [f"{at % 12 + 1}/{at // 12 + 1}/2024" for at in range(100)]}))
    for _, notes in counted(path, path, "day"):
        day, month, read = re.search(r"'(\d+)/(\d+)/2024' was read as ([\d-]+)", notes).groups()
        assert day != month and read == f"2024-{month:0>2}-{day:0>2}"


def test_labels_that_were_matched_by_value_are_named():
    plain, written = ({"fee": fees * 20} for fees in (["500", "1000"], ["$500", "$1,000"]))
    for (first, second), notes in counted(pd.DataFrame(plain), pd.DataFrame(written), "fee"):
        assert first == second and "'$1,000' was matched with '1000'" in notes


def test_a_sorted_log_shows_its_order_of_day_and_month_only_in_a_later_block(save, monkeypatch):
    monkeypatch.setattr(decoding, "PIECE_BYTES", 1000)
    log = ORDERS[["created", "items"]].sort_values("created")
    paths = save(log, "clean.csv"), save(log, date_format="%m/%d/%Y %H:%M")
    created = read_columns(list(map(Source, paths)), ReadOptions()).columns["created"]
    assert created.counts[0] == created.counts[1]
    assert all(note.severity == "routine" for note in created.notes)


def test_a_row_of_units_and_other_spellings_of_names_change_nothing(save):
    units = pd.DataFrame([["", "", "$", "-", "-", "kg"]], columns=ORDERS.columns)
    other = pd.concat([units, ORDERS.astype(str)]).rename(columns={"net_amount": "Net Amount"})
    for (first, second), notes in counted(save(ORDERS, "clean.csv"), save(other), "net_amount"):
        assert first == second and "skipped line 2" in notes


def test_bins_start_at_a_heavy_zero():
    amounts = {"paid": ORDERS.net_amount.clip(0)}
    assert explorer.compare(amounts, amounts, **PLAN).protocol.codebook.codings[0].bins.edges[0] == 0


def test_a_protocol_without_edges_keeps_dates_as_categories_if_it_has_room_for_them():
    tester = explorer.plan("closeness", n=1000, epsilon=0.2, rho=0.1, method="classical")
    result = explorer.analyse(ORDERS.born, ORDERS.born, protocol=explorer.Protocol(tester, 7))
    assert len(result.dataset.labels[0]) == ORDERS.born.nunique()


def test_many_whole_numbers_are_categories_with_an_offer_of_bins():
    dataset = dataset_of([ORDERS["items"]] * 2, ReadOptions(), samples=2, variables=1)
    assert len(dataset.labels[0]) == ORDERS["items"].nunique()
    assert any("choose bins" in note.text for note in dataset.notes)


def test_a_wide_table_without_a_chosen_column_blames_no_counts(save):
    with pytest.raises(explorer.InputError, match=r"needs one column of labels\. Choose from 'created'"):
        explorer.analyse("closeness", save(ORDERS), save(ORDERS), **PLAN)


@pytest.mark.parametrize("command", [["compare"], ["test", "closeness", "--method=classical"]])
def test_two_sheets_are_two_samples(command, tmp_path, capsys):
    with pd.ExcelWriter(path := tmp_path / "months.xlsx") as book:
        for sheet, rows in ("Jan", 30), ("Feb", 20):
            pd.DataFrame({"size": ["S", "M"] * rows}).to_excel(book, sheet_name=sheet, index=False)
    flags = ["--sheet=Jan", "--sheet=Feb", "--epsilon=0.2", "--rho=0.1", "--json"]
    for paths in [path], [path, path]:
        assert main([*command, *map(str, paths), *flags]) == 0
        shown = json.loads(capsys.readouterr().out)
        assert shown.get("rows_read", shown.get("rows")) == [60, 40]


def test_two_sheets_need_a_workbook(save):
    with pytest.raises(explorer.InputError, match="only a workbook has sheets"):
        explorer.compare(save(ORDERS), sheet=["Jan", "Feb"], **PLAN)


def test_groups_are_matched_in_any_letter_case_and_must_differ():
    table = {"arm": ["Old", "New", "New", "Other"], "size": list("SMSM")}
    assert explorer.compare(table, group_column="arm", groups=["new", "old"], **PLAN).rows == (2, 1)
    with pytest.raises(explorer.InputError, match="each once"):
        explorer.compare(table, group_column="arm", groups=["new", "New"], **PLAN)


def test_a_list_of_counts_is_compared_only_where_its_columns_are_chosen():
    table = {"size": ["S", "M"], "count": [700, 300]}
    with pytest.raises(explorer.InputError, match="test closeness"):
        explorer.compare(table, table, **PLAN)
    protocol = explorer.compare(table, table, columns="count", **PLAN).protocol
    assert explorer.compare(table, table, protocol=protocol).columns["count"].distance.value == 0
