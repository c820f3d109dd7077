"""Trials with successes, counts in one row, and observed beside expected."""

import pytest

from explorer.common.errors import InputError

OUTCOMES = {("A", "clicks"): 25, ("A", "no clicks"): 475, ("B", "clicks"): 40, ("B", "no clicks"): 470}
TRIALS = {"shape": "trials"}


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("arm,visitors,clicks\nA,500,25\nB,510,40\n", {}),
        ("arm,clicks,n\nA,25,500\nB,40,510\n", {}),
        (",arm,Total users,clicks,rate\n0,A,500,25,5%\n1,B,510,40,7.8%\n", {}),
        ("arm,visitors,clicks,revenue\nA,500,25,900\nB,510,40,80\nTotal,1010,65,980\n", {}),
        ("day,arm,views,clicks\nMo,A,200,20\nTu,A,300,5\nMo,B,10,1\nTu,B,500,39\n", {"columns": ["arm"]}),
        ("arm,clicks,reach\nA,25,500\nB,40,510\n", TRIALS),
        ("arm,users,clicks,orders\nA,500,25,3\nB,510,40,4\n", TRIALS | {"count_column": "clicks"}),
    ],
)
def test_trials(counts, text, options):
    assert counts(text, variables=2, **options) == OUTCOMES
    assert counts(text, samples=2, **options) == [
        {"clicks": 25, "no clicks": 475},
        {"clicks": 40, "no clicks": 470},
    ]


@pytest.mark.parametrize(
    "text",
    [
        "arm,reach,clicks\nA,500,25\nB,510,40\n",
        "arm,x,y\nA,500,25\nB,500,40\n",
        "arm,users,orders\nA,500,25\nB,510,600\n",
        "arm,users,clicks,orders\nA,500,25,3\nB,510,40,4\n",
        "metric,A,B\nvisitors,500,510\nclicks,25,40\n",
    ],
)
def test_what_could_be_trials_or_a_cross_table_is_asked(read, text):
    with pytest.raises(InputError, match="could be the successes") as refusal:
        read(text, variables=2)
    assert refusal.value.field == "shape"
    assert read(text, variables=2, shape="table").rows[0] > 1010


@pytest.mark.parametrize(
    "text",
    [
        "arm,failures,successes\nA,475,25\nB,470,40\n",
        "arm,not converted,converted\nA,475,25\nB,470,40\n",
        "arm,converted,users\nA,0,475\nA,1,25\nB,0,470\nB,1,40\n",
    ],
)
def test_tables_and_lists_of_outcomes_are_no_trials(read, text):
    assert read(text, variables=2).rows == (1010,)


def test_more_successes_than_trials(read):
    with pytest.raises(InputError, match="line 3: there are more successes in 'orders'"):
        read("arm,users,orders\nA,500,25\nB,510,600\n", variables=2, **TRIALS)


@pytest.mark.parametrize("text", ["a,b\n50,54\n", ",a,b\n0,50,54\n", "site;a;b;Total\nnorth;50;54;104\n"])
def test_counts_in_one_row(counts, text):
    assert counts(text) == {"a": 50, "b": 54}


def test_one_row_under_numbers_needs_its_shape(counts):
    assert counts("1,2,3\n50,54,9\n", shape="one-row") == {"1": 50, "2": 54, "3": 9}


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("k,observed,expected\n1,30,25\n2,70,75\n", {}),
        ("k,Expected share,count\n1,0.25,30\n2,0.75,70\nTotal,1,100\n", {}),
        ("k,seen,expected %\n1,30,25%\n2,70,75%\n", {}),
        ("k,seen,model\n1,30,25\n2,70,75\n", {"shape": "expected"}),
        ("k,model,seen\n1,25,30\n2,75,70\n", {"shape": "expected", "count_column": "seen"}),
    ],
)
def test_observed_beside_expected(read, text, options):
    dataset = read(text, **options)
    assert (dataset.counts[0].tolist(), dataset.expected.probabilities) == ([30, 70], (0.25, 0.75))


@pytest.mark.parametrize("shape", ["trials", "one-row", "expected"])
@pytest.mark.parametrize("variables", [1, 2])
def test_a_shape_that_does_not_fit_is_refused(read, shape, variables):
    with pytest.raises(InputError, match=f"the shape '{shape}' needs"):
        read("k,count\na,1\nb,2\n", shape=shape, variables=variables)


DAILY = "day,arm,{},{}\nMo,A,200,20\nTu,A,300,5\nMo,B,110,1\nTu,B,400,39\n"
ASKED = {"columns": ["clicks"], "group_column": "arm"}


def test_an_outcome_beside_its_trials_is_summed_over_the_days(counts):
    assert counts(DAILY.format("visitors", "clicks"), variables=2, **ASKED) == OUTCOMES
    for trials, options in ("visitors", ASKED), ("reach", ASKED | TRIALS):
        assert counts(DAILY.format(trials, "clicks"), samples=2, **options)[1] == {
            "clicks": 40,
            "no clicks": 470,
        }


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        (DAILY.format("recipients", "bounces"), "bounces"),
        ("arm,sessions,orders\n" + "A,3,2\nB,5,0\nA,1,1\nB,9,3\n" * 9, "orders"),
        ("arm,recipients,unsubscribed\nA,5000,100\nB,4000,160\n", None),
        ("arm,visitors,no purchase\nA,5000,4100\nB,4000,3160\n", None),
    ],
)
def test_what_may_lie_among_trials_is_asked_about(counts, text, outcome):
    with pytest.raises(InputError, match="could be the successes"):
        counts(text, samples=2, **{"columns": [outcome], "group_column": "arm"} if outcome else {})


def test_a_day_with_more_successes_than_trials_is_refused(counts):
    with pytest.raises(InputError, match="line 6"):
        counts(DAILY.format("visitors", "clicks") + "We,A,0,1\n", samples=2, **ASKED)


def test_a_yes_or_no_outcome_beside_each_persons_visits_is_an_observation(counts):
    text = "arm,visits,converted\n" + "A,3,1\nB,5,0\nA,1,0\nB,9,0\n" * 9
    assert counts(text, samples=2, columns=["converted"], group_column="arm")[0] == {"0": 9, "1": 9}


@pytest.mark.parametrize("rates", [("4.03%", "4.87%"), ("0.0403", "0.0487")])
@pytest.mark.parametrize("asked", [{}, {"samples": 2}, {"variables": 2}])
def test_a_rate_is_no_count(counts, rates, asked):
    with pytest.raises(InputError, match="'Conversion rate' is a rate among 'Visitors'"):
        counts("Variant,Visitors,Conversion rate\nA,10234,{}\nB,10198,{}\n".format(*rates), **asked)
