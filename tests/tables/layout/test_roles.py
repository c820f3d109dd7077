"""Which of two columns has the groups."""

import pytest

from explorer.common import InputError


def rows(header, groups, outcomes):
    """Sorted by the first column, so that a file's head shows only one of its labels."""
    return "\n".join([header, *(f"{a},{b}" for a in groups for b in outcomes for _ in range(600))])


@pytest.mark.parametrize(
    ("header", "first", "second", "variable"),
    [
        ("variant,converted", "AB", "01", "converted"),
        ("converted,variant", "01", "AB", "converted"),
        ("testGroup,x", "ABC", "uv", "x"),
        ("treated,died", "01", "01", "died"),
        ("x,y", ["placebo", "aspirin"], "uv", "y"),
        ("x,y", "uv", ["control", "new"], "x"),
    ],
)
def test_names_or_labels_show_the_groups(read, header, first, second, variable):
    assert read(rows(header, first, second), samples=2).variable_names == (variable,)


def test_a_flag_beside_two_names_is_the_outcome(read):
    assert read("y,page\n" + "1,old\n0,old\n1,new\n0,new\n" * 20, samples=2).sample_names == ("new", "old")


@pytest.mark.parametrize(
    "body", ["x,y\n" + "a,u\nb,v\nc,v\n" * 20, "outcome,y\n" + "placebo,u\ndrug,v\n" * 20]
)
def test_where_nothing_shows_it_or_the_signs_clash_the_user_is_asked(read, body):
    with pytest.raises(InputError) as refusal:
        read(body, samples=2)
    assert refusal.value.field == "group_column"


def test_named_groups_show_their_column(read):
    assert read("x,y\n" + "a,u\nb,v\nc,v\n" * 20, samples=2, groups=["b", "a"]).sample_names == ("b", "a")


def test_a_small_table_has_its_groups_down_the_side_if_they_are_named_so(read):
    assert read("arm,up,down\nx,30,70\ny,45,55\n", samples=2).sample_names == ("x", "y")
    assert read("arm,yes,no\nx,30,70\ny,45,55\nz,9,8\n", samples=2).sample_names == ("x", "y", "z")
    assert read("group,east,west\nA,30,70\nB,45,55\nO,9,8\n", samples=2).sample_names == ("east", "west")


def test_the_groups_are_the_first_of_two_variables(read):
    assert read(rows("converted,variant", "01", "AB"), variables=2).variable_names == ("variant", "converted")
    body = "x,y\n" + "a,u\nb,v\nc,v\n" * 20
    assert read(body, variables=2, group_column="y").variable_names == ("y", "x")
    assert read(body, variables=2, group_column="y", columns="x").variable_names == ("y", "x")
