"""Files of many chunks. The chunks are made tiny, so that every boundary is met."""

import csv
import io
import pickle
import threading
from collections import Counter
from concurrent.futures import CancelledError

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from explorer.common.errors import InputError
from explorer.tables.counting import tally
from explorer.tables.formats import decoding
from explorer.tables.layout import header

BODY = "a,x\nb,y\n" * 100


@pytest.fixture(autouse=True)
def tiny_chunks(monkeypatch):
    monkeypatch.setattr(decoding, "PIECE_BYTES", 32)
    monkeypatch.setattr(header, "HEAD_ROWS", 3)
    monkeypatch.setattr(tally, "UNMERGED_ROWS", 4)


@settings(
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    rows=st.lists(st.tuples(*[st.text('abé," \n', max_size=4)] * 2), max_size=40),
    line_end=st.sampled_from(["\n", "\r\n"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from(["utf-8", "utf-16"]),
)
def test_what_the_csv_module_writes_is_read_back(counts, rows, line_end, quoting, encoding):
    rows = [("a", "b"), *rows]
    text = io.StringIO()
    csv.writer(text, lineterminator=line_end, quoting=quoting).writerows([("k", "m"), *rows])
    expected = Counter(label.strip() for _, label in rows if label.strip())
    options = {"header": 1, "delimiter": ",", "shape": "rows", "columns": ["m"]}
    assert counts(text.getvalue().encode(encoding), **options) == expected


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("fault", "message"), [("a\n", "1 cell"), ("a,x,y\n", "3 cells"), ('a,"x\n', "quote")]
)
@pytest.mark.parametrize("rest", ["", BODY], ids=["last", "middle"])
def test_a_late_fault_has_its_line(read, line_end, fault, message, rest):
    with pytest.raises(InputError, match=f"line 202: .*{message}"):
        read(f"k,m\n{BODY}{fault}{rest}".replace("\n", line_end), columns=["k"])


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("shift", range(32))
def test_a_late_accent_decides_the_encoding(counts, encoding, shift):
    content = f"k,m{' ' * shift}\n{BODY}é,x\n".encode(encoding)
    assert counts(content, columns=["k"]) == {"a": 100, "b": 100, "é": 1}


def test_a_guessed_list_whose_labels_go_on_to_repeat_is_refused(read):
    with pytest.raises(InputError, match="labels repeat"):
        read("k,age\n" + "a,31\nb,45\nc,27\n" * 9)


def test_progress_rises_to_one_on_the_calling_thread(read):
    calls = []
    text = f"k,m\n{BODY}"
    read(text, text, samples=2, columns=["k"], progress=lambda at: calls.append((at, threading.get_ident())))
    fractions, threads = zip(*calls, strict=True)
    assert list(fractions) == sorted(fractions)
    assert (fractions[0], fractions[-1], set(threads)) == (0, 1, {threading.get_ident()})
    assert len(set(fractions)) > 10


def test_cancelling_propagates_and_leaves_no_thread(read):
    def cancel(fraction):
        if fraction > 0.2:
            raise CancelledError

    before = set(threading.enumerate())
    with pytest.raises(CancelledError):
        read(f"k,m\n{BODY}", columns=["k"], progress=cancel)
    assert set(threading.enumerate()) == before


def test_a_dataset_crosses_a_process_boundary(read):
    dataset = pickle.loads(pickle.dumps(read(f"k,m\n{BODY}", variables=2)))
    assert dataset.counts[0].toarray().tolist() == [[100, 0], [0, 100]]
