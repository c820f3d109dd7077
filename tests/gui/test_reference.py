"""The reference on Your data: what the panel shows is what is used, and it is saved."""

import json

import pytest

from explorer.tables import Source
from explorer.workspace import experiment_file
from explorer.workspace.data_as_truth import as_truth
from explorer.workspace.work import Work


@pytest.fixture
def opened(window, settle, tmp_path):
    def open_(text):
        (tmp_path / "data.csv").write_text(text)
        window.store.edit(page="data", property="identity")
        window.model.open([Source(tmp_path / "data.csv")])
        return settle(window)

    return open_


def type_in(window, name, text):
    box = window.panel.controls[name].box
    assert not box.isHidden()
    box.setText(text)
    box.setModified(True)
    box.editingFinished.emit()


def test_it_asks_for_one_and_explore_keeps_its_own(window, settle, opened, tmp_path):
    view = opened("hits,count\n0,440\n1,450\n2,110\n")
    assert (view.subject, window.panel.controls["reference"].box.currentText()) == (None, "Choose one…")
    assert "Which distribution" in view.detail
    window.store.edit(reference="binomial")
    for name, text in ("trials", "2"), ("chance", "1/3"), ("fitted", "1"):
        type_in(window, name, text)
    view = settle(window)
    assert view.subject.protocol.reference.probabilities == pytest.approx((4 / 9, 4 / 9, 1 / 9))
    assert (view.subject.chi_square.freedom, "1 parameter fitted" in view.caption) == (1, True)
    assert (window.store.experiment.reference, window.store.experiment.fitted) == ("zipf", 0)
    assert as_truth(view.subject, window.store.experiment).tester.promised_rho
    saved = experiment_file.FORMAT.text(experiment_file.recorded(window.store.state))
    assert experiment_file.restored(json.loads(saved), tmp_path).data.reference == window.store.data.reference


def test_it_shows_the_files_column_until_another_is_chosen(window, settle, opened):
    opened("face,observed,expected\n1,300,1\n2,700,3\n")
    assert window.panel.controls["reference"].box.currentText() == "Expected column"
    window.store.edit(reference="uniform", n=2)
    view = settle(window)
    assert view.subject.protocol.reference.probabilities == (0.5, 0.5)
    window.store.edit(**dict(view.offers)["Use the expected column"])
    assert settle(window).subject.protocol.reference.probabilities == (0.25, 0.75)


@pytest.mark.parametrize(
    ("text", "kept"), [("x,count\n1,30\n2,70\n", "zipf"), ("x,observed,expected\n1,30,1\n2,70,3\n", "none")]
)
def test_work_from_when_the_pages_shared_one_keeps_it(window, opened, tmp_path, text, kept):
    opened(text)
    work = Work(window.store.experiment, window.model.for_saving())
    document = json.loads(experiment_file.FORMAT.text(experiment_file.recorded(work)))
    del document["data"]["reference"]
    assert experiment_file.restored(document, tmp_path).data.reference.reference == kept
