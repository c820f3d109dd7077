import csv
import io
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import explorer
from explorer import Experiment
from explorer.analysis import dataset_to_result
from explorer.export import reports
from explorer.export.csv_text import chart_csv, table_csv
from explorer.sections.data.verdict import verdict_view
from explorer.tables import ReadOptions, Reference, Source, read_dataset
from explorer.testers.properties.identity import POOLED
from explorer.testers.properties.registry import PROPERTIES
from explorer.workspace.data_as_truth import as_truth
from explorer.workspace.data_settings import DataSettings
from tests.jobs import job


def analysed(name, *texts, **arguments):
    kind = PROPERTIES[name]
    sources = [Source(text=text) for text in texts]
    dataset = read_dataset(sources, ReadOptions(), samples=kind.data_sets, variables=kind.variables)
    return dataset_to_result.planned_analysis(
        dataset, name, **{"seed": 1, "epsilon": 0.3, "rho": 0.2} | arguments
    )


def listing(**counts):
    return "label,count\n" + "".join(f"{label},{count}\n" for label, count in counts.items())


def test_unseen_categories_count_for_uniformity_once_declared():
    text = listing(a=500, b=500)
    assert not analysed("uniformity", text).verdict.reject
    assert analysed("uniformity", text, n=(4,)).verdict.reject
    with pytest.raises(explorer.InputError, match="2 labels appeared only once"):
        analysed("uniformity", listing(a=500, b=500, c=1, d=1))


def test_identity_matches_by_label_and_pools_the_rest():
    reference = Reference(("b", "a", "never"), (0.7, 0.3, 0.0), ())
    found = analysed("identity", listing(a=300, b=700, x=2, y=3), reference=reference)
    assert found.counts[0].tolist() == [700, 300, 0, 5]
    assert "'x', 'y'" in found.notes[-1].text
    assert found.crosstab.categories[found.crosstab.residuals.argmax()] == POOLED


def test_a_protocol_refuses_more_labels_than_it_planned_for():
    small, large = (
        analysed("closeness", *[text] * 2) for text in (listing(a=500, b=500), listing(a=5, b=5, c=5))
    )
    with pytest.raises(explorer.InputError, match=r"3 labels, but n is 2.*lacks: 'c'"):
        dataset_to_result.analysis(large.dataset, small.protocol)


def test_labels_stay_text_in_the_report_and_in_csv():
    found = analysed("uniformity", "label,count\n<script>,900\n=1+1,100\n@cmd,100\n")
    view = verdict_view(found, Experiment())
    html = reports.report(found, lambda chart: b"")
    assert ("<script>" in html, "&lt;script&gt;" in html) == (False, True)
    for text in (table_csv(view.table.columns, view.table.rows), chart_csv(view.charts[0])):
        cells = {cell for row in csv.reader(io.StringIO(text)) for cell in row}
        assert {"'=1+1", "'@cmd"} <= cells
        assert not {"=1+1", "@cmd"} & cells


def test_two_labs_of_different_sizes_seldom_disagree_under_one_protocol(data, rng):
    sources = [Source(data("flights_origin_month"))]
    whole = read_dataset(sources, ReadOptions(), samples=1, variables=2)
    (table,), verdicts = whole.counts, []
    # The table lies 0.013 from independence, well inside the threshold's band at this ε.
    protocol = dataset_to_result.planned_analysis(
        whole, "independence", seed=0, epsilon=0.022, rho=0.15
    ).protocol
    for seed in range(30):
        share = rng.multivariate_hypergeometric(table.data, rng.integers(protocol.tester.rows, 150_000))
        labs = [type(table)((counts, table.coords)) for counts in (share, table.data - share)]
        found = (
            dataset_to_result.analysis(replace(whole, counts=(lab,)), replace(protocol, seed=seed))
            for lab in labs
        )
        verdicts.append([each.verdict.reject for each in found])
    assert 0.2 < np.mean(verdicts) < 0.8
    assert np.mean([first != second for first, second in verdicts]) <= 0.15


@pytest.mark.parametrize(("method", "offers"), [("tuned", 2), ("sequential", 1)])
def test_too_few_rows_give_a_finding_and_no_offer_of_a_coarser_tolerance(method, offers):
    settings = DataSettings((Source(text=listing(a=350, b=280, c=260)),), method=method, seed=7)
    *_, waiting = job(Experiment(), "answer", data=settings)
    assert "39.3% of the rows" in waiting.headline and "No verdict yet" in waiting.detail
    assert (waiting.outcome.error, len(waiting.offers)) == (None, offers)
    assert not any("epsilon" in changes for _, changes in waiting.offers)
    for _, changes in waiting.offers[-1:]:
        *_, view = job(Experiment().edited(**changes), "answer", data=settings)
        assert view.subject.verdict


def test_the_data_becomes_the_truth():
    found = analysed("closeness", listing(a=600, b=400), listing(b=500, c=500), n=(4,))
    experiment = as_truth(found, Experiment().edited(property="closeness"))
    assert np.array(experiment.truth) == pytest.approx(np.array([[0.6, 0.4, 0, 0], [0, 0.5, 0.5, 0]]))
    assert experiment.true_distance == pytest.approx(0.6)


def test_what_could_explain_a_verdict_stands_beside_it():
    plain = analysed("uniformity", listing(a=500, b=500))
    assert plain.notes and not verdict_view(plain, Experiment()).caption
    odd = verdict_view(analysed("uniformity", listing(a=500, b=500, NA=9), n=(3,)), Experiment())
    assert "'NA'" in odd.caption and "1 of the 3 categories" in odd.caption
    assert "distance is 0.33" in odd.detail


def test_a_variable_with_one_label_is_refused():
    with pytest.raises(explorer.InputError, match="'b' has only one label"):
        analysed("independence", "a,b,count\nx,same,500\ny,same,500\n")


def test_accept_claims_nothing_where_the_rows_promise_nothing():
    assert "not sure" in analysed("uniformity", listing(a=5, b=5), epsilon=0.1, rows=10).summary()[2]


def test_a_protocol_that_promises_more_than_its_rows_afford_keeps_its_plan_and_promises_nothing():
    protocol = explorer.load(Path(__file__).parents[1] / "released" / "0.2.0" / "protocol-1-algorithm-2.json")
    assert (protocol.tester.rows, protocol.tester.rho) == (522_576, 0.03)
    text = ",x,y\na,156770,104515\nb,104516,156775\n"  # just the planned rows, as a surplus is slow
    afresh = analysed("independence", text, epsilon=0.1, rho=0.03, method="paper")
    old = dataset_to_result.analysis(afresh.dataset, protocol)
    assert (old.verdict, afresh.tester.promised_rho > 0) == (protocol.test(*afresh.counts), True)
    assert "promises no replicability" in str(old)
