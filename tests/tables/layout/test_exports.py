"""Tables as pandas, R, survey tools and database clients write them."""

import gzip
import io
import tarfile
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from explorer.common.errors import InputError
from explorer.tables import Source
from explorer.tables.formats import decoding

RANDOM = np.random.default_rng(1)
FRAME = pd.DataFrame(
    {
        "pet": RANDOM.choice(["cat", "dog", "eel"], 1500),
        "year": RANDOM.choice([2023, 2024], 1500),
        "code": RANDOM.integers(100, size=1500),
        "other": RANDOM.integers(40, size=1500),
    }
)
ARMS = {"control": 5000, "test": 5040}


def tallied(frame, *names):
    texts = [frame[name].astype(str) for name in names]
    return dict(Counter(zip(*texts, strict=True) if len(names) > 1 else texts[0]))


@pytest.mark.parametrize("frame", [FRAME, FRAME[FRAME.pet != "cat"], FRAME.sample(300, random_state=1)])
@pytest.mark.parametrize("names", [["code"], ["year"], ["pet"], ["code", "other"], ["pet", "code"]])
def test_row_numbers_are_no_labels(counts, frame, names):
    assert counts(frame[names].to_csv(sep=";"), variables=len(names)) == tallied(frame, *names)


def test_numbered_labels_keep_their_counts(counts):
    sizes = FRAME.code.value_counts().sort_index().rename_axis(None)
    assert counts(sizes.to_csv()) == counts(sizes.to_csv(header=False)) == tallied(FRAME, "code")
    with pytest.raises(InputError, match="could number the rows"):
        counts(sizes.rename("cars").to_csv())
    assert counts(sizes.rename("cars").to_csv(), shape="counts") == tallied(FRAME, "code")


def test_numbered_labels_beside_row_numbers(counts):
    table = pd.crosstab(FRAME.year, FRAME.pet).reset_index()
    assert counts(table.to_csv(), variables=2) == tallied(FRAME, "year", "pet")


@pytest.mark.parametrize("delimiter", [" ", "\t", ",", ";"])
@pytest.mark.parametrize("header", [None, 1])
def test_r_leaves_out_the_corner(counts, delimiter, header):
    table = '"a b"|"c"|"d"\n"x"|100|200|300\n"y"|7|5|9\n'.replace("|", delimiter)
    assert counts(table, variables=2, header=header)["x", "a b"] == 100
    rows = '"pet"|"year"\n' + "".join(
        f'"{row + 1}"|"{pet}"|{year}\n' for row, pet, year, *_ in FRAME.itertuples()
    )
    assert counts(rows.replace("|", delimiter), variables=2, header=header) == tallied(FRAME, "pet", "year")
    assert counts(rows.replace("|", delimiter), columns=["pet"]) == tallied(FRAME, "pet")
    assert counts(rows.replace("|", delimiter).replace('"', ""), columns=["pet"]) == tallied(FRAME, "pet")


@pytest.mark.parametrize("records", ["", ",".join(['"{""ImportId"":""QID1""}"'] * 4) + "\n"])
@pytest.mark.parametrize("name", ["pet", "year"])
def test_a_survey_s_questions_are_headings(counts, records, name):
    names, body = FRAME.to_csv(index=False).split("\n", 1)
    text = f"{names}\nYour pet,Since when?,Code,Other\n{records}{body}"
    assert counts(text, columns=[name]) == tallied(FRAME, name)


@pytest.mark.parametrize("values", [["code"], "code"])
@pytest.mark.parametrize("aggregate", ["count", ["count"]])
@pytest.mark.parametrize("margins", [False, True])
def test_pivot_tables(read, counts, tmp_path, values, aggregate, margins):
    table = FRAME.pivot_table(values, "pet", "year", aggregate, margins=margins)
    table.to_excel(tmp_path / "pivot.xlsx")
    for source in (table.to_csv(), table.rename_axis(None).to_csv(), Source(tmp_path / "pivot.xlsx")):
        assert counts(source, variables=2) == tallied(FRAME, "pet", "year")
    assert counts(f"Pets\n\n{table.to_csv()}", variables=2) == tallied(FRAME, "pet", "year")


@pytest.mark.parametrize("header", ["region,tea,milk", ",tea,milk", "Drinks\nregion,2023,2024"])
@pytest.mark.parametrize("unit", ["-", "n", "(n)", "cups", "count"])
def test_a_row_of_units_is_not_the_top_of_a_pivot_table(counts, header, unit):
    body = "North,1200,830\nSouth,950,1640\nEast,310,295\n"
    assert counts(f"{header}\n,{unit},{unit}\n{body}", variables=2) == counts(
        f"{header}\n{body}", variables=2
    )


@pytest.mark.parametrize("row", ["West,NA,NA", "West,x,x", "unit,cups,cups"])
def test_a_first_row_of_words_in_a_cross_table_is_refused_by_its_line(counts, row):
    with pytest.raises(InputError, match="line 2: the count in 'tea'"):
        counts(f"region,tea,milk\n{row}\nNorth,1200,830\nSouth,950,1640\nEast,310,295\n", variables=2)


def test_two_levels_of_columns_are_joined(counts):
    table = pd.crosstab(FRAME.other % 2, [FRAME.pet, FRAME.year])
    assert counts(table.to_csv(), variables=2)["1", "dog, 2024"] == table.loc[1, ("dog", 2024)]


@pytest.mark.parametrize("names", [["pet"], ["year"], ["pet", "year"]])
def test_sizes_of_groups_have_the_header_0(counts, names):
    assert counts(FRAME.groupby(names).size().to_csv(), variables=len(names)) == tallied(FRAME, *names)


def test_a_first_count_of_0_is_no_header(counts):
    assert counts("a,0\nb,5\nc,7\n") == {"a": 0, "b": 5, "c": 7}
    with pytest.raises(InputError, match="header or data"):
        counts("red,0\nblue,5\nash,7\n")


@pytest.mark.parametrize(
    "text",
    [
        "arm,users\n---,-----\ncontrol,5000\ntest,5040\n\n(2 rows affected)\n\nTime: 3 ms\n",
        "arm     users\n------- -----\ncontrol  5000\ntest     5040\n\n2 rows selected.\n",
        "   arm   | count \n---------+-------\n control |  5000\n test    |  5040\n(2 rows)\n\n",
        "+---+---+\n| arm | n |\n+---+---+\n| control | 5000 |\n| test | 5040 |\n+---+---+\n2 rows in set",
        "arm\ncontrol    5000\ntest       5040\nName: count, dtype: int64\n",
        "arm\n---\n" + "control\n" * 5000 + "test\n" * 5040 + "\n(10040 rows affected)\n",
        "+-----+\n| arm |\n+-----+\n" + "| control |\n" * 5000 + "| test |\n" * 5040 + "+-----+\n",
    ],
    ids=lambda text: text[:20],
)
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_rules_and_footers(counts, text, end):
    assert counts(text.replace("\n", end)) == ARMS


def test_a_footer_is_known_across_pieces_and_only_at_the_end(counts, monkeypatch):
    monkeypatch.setattr(decoding, "PIECE_BYTES", 7)
    assert counts("k\na\n(1 row)\na\n(3 rows)\nTime: 3 ms\n", header=1) == {"(1 row)": 1, "a": 2}


@pytest.mark.parametrize("mark", ";,|")
def test_ticked_boxes_are_one_column(counts, mark):
    answers = [f"Tea{mark}Milk", "Tea", f"Milk{mark}Water", f"Tea{mark}Milk{mark}Water", f"Tea{mark}Milk"] * 9
    assert counts("\n".join(["Drinks", *answers])) == Counter(answers)


@pytest.mark.parametrize("code", [".", "#NULL!", ".a", "\\N", "<NA>", "-99", "#SPILL!"])
def test_codes_for_missing_are_pointed_out(notes, code):
    words = "counted as categories" if code == "-99" else "missing"
    assert f"{words}: {code!r}" in notes(f"k\n1\n{code}\n1\n")


def test_a_level_that_vanishes_is_named(notes):
    assert "No row is left of 'c' in 'k'" in notes("k,m\na,x\nb,y\nc,\na,y\n", variables=2)


def test_a_chosen_column_of_a_wide_table_is_observations(counts):
    assert counts(
        FRAME.rename(columns={"other": "n_visits"}).to_csv(index=False), columns=["pet"]
    ) == tallied(FRAME, "pet")
    sizes = FRAME.groupby(["pet", "year", FRAME.other % 2]).size().rename("animals")
    with pytest.raises(InputError, match="'animals' may hold counts"):
        counts(sizes.to_csv(), columns=["pet"])


@pytest.mark.parametrize(("last", "severity"), [("b,x,1", "routine"), ("a,x,1", "warning")])
def test_summing_over_a_column_that_was_left_out_is_routine(read, last, severity):
    notes = read(f"k,m,count\na,x,1\na,y,2\n{last}\n", columns=["k"]).notes
    assert [note.severity for note in notes if "added up" in note.text] == [severity]


@pytest.mark.parametrize(
    ("text", "variables", "cause"),
    [
        ("colour,count\n,400\n,380\n", 1, "label column 'colour' is empty"),
        ("colour,cars\n,400\n,380\n", 1, "label column 'colour' is empty"),
        ("region,tea,milk\n,400,30\n,380,50\n", 2, "label column 'region' is empty"),
        ("region,tea,milk\na,400,30 cups\nb,380,50 cups\n", 2, "line 2: 'milk' has '30 cups'"),
        ("region,tea\na,400 cups\nb,380 cups\n", 1, "line 2: 'tea' has '400 cups'"),
        ("arm_id,users\n0,5000\n1,5000\n2,4990\n", 1, "seems to hold counts"),
        ("arm_id,tea,milk\n0,500,40\n1,510,70\n2,499,20\n", 2, "seems to hold counts"),
    ],
)
def test_causes_are_named(read, text, variables, cause):
    with pytest.raises(InputError, match=cause):
        read(text, variables=variables)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_an_archive_is_no_table(read, pack):
    with tarfile.open(fileobj=(archive := io.BytesIO()), mode="w") as tar:
        tar.addfile(tarfile.TarInfo("data.csv"))
    with pytest.raises(InputError, match="is an archive"):
        read(pack(archive.getvalue()))


@pytest.mark.parametrize("name", ["PAR1", "$FL2"])
def test_text_may_begin_like_another_format(counts, name):
    assert counts(f"{name},x\nu,a\nu,a\n", columns=["x"]) == {"a": 2}
