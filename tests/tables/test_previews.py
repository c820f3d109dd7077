import pytest

from explorer.tables import ReadOptions, preview


def test_preview_shows_the_head(save):
    seen = preview(save("Title\nk;count\n" + "".join(f"c{row};{row}\n" for row in range(50))), ReadOptions())
    assert (seen.header_line, seen.columns, seen.count_column) == (2, ("k", "count"), "count")
    assert (len(seen.rows), seen.rows[1]) == (20, ("c1", "1"))


@pytest.mark.parametrize(
    ("text", "shape"),
    [("k\na\na\n", "rows"), ("k,m,n\na,x,1\na,y,2\n", "counts"), ("k,x,y\na,1,2\nb,3,4\n", "table")],
)
def test_preview_guesses_the_shape(save, text, shape):
    assert preview(save(text), ReadOptions()).shape == shape


@pytest.mark.parametrize("rest", ["a,x\n", 'a,x,"p\n', "a,x,p\n"])
def test_preview_works_where_reading_is_refused(save, rest):
    seen = preview(save("k,k,\na,x,p\na,y,p\n" + rest), ReadOptions(columns=("absent",)))
    assert seen.columns == ("k [1]", "k [2]", "column 3")


def test_an_empty_sheet_still_lists_the_others(workbook):
    seen = preview(workbook(Empty=[], Data=[["k"], ["a"]]), ReadOptions(sheet="Empty"))
    assert (seen.sheets, seen.columns) == (("Empty", "Data"), ())
