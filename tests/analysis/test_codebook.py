"""A second lab needs only the protocol, and is told where its file differs."""

import pytest

import explorer


@pytest.fixture
def site(tmp_path):
    def site(header, *lines):
        path = tmp_path / f"site{len(list(tmp_path.iterdir()))}.csv"
        path.write_text("\n".join([header, *lines]))
        return path

    return site


@pytest.fixture
def protocol(site, tmp_path):
    first = site("sex,arm,outcome", *["f,a,well", "m,b,ill", "f,b,well", "m,a,-99"] * 50)
    chosen = {"columns": ["arm", "outcome"], "missing": ["-99"], "epsilon": 0.3, "rho": 0.3, "seed": 1}
    explorer.analyse("independence", first, **chosen).protocol.save(tmp_path / "protocol.json")
    return tmp_path / "protocol.json"


def told(result):
    return " ".join(note.text for note in result.warnings())


def test_the_columns_and_missing_codes_come_with_the_protocol(site, protocol):
    second = site("outcome,age,arm", *["well,x,a", "ill,y,b", "-99,x,b", "ill,x,a"] * 30)
    result = explorer.analyse(second, protocol=protocol)
    assert result.counts[0].toarray().tolist() == [[30, 30], [30, 0]]
    assert ("protocol" not in told(result), "only if it was fixed before" in str(result)) == (True, True)


def test_a_list_of_counts_is_not_forced_into_the_first_labs_shape(site, protocol):
    second = site("arm,outcome,count", "a,well,70", "a,ill,30", "b,well,55", "b,ill,45")
    assert explorer.analyse(second, protocol=protocol).dataset.rows == (200,)


def test_other_columns_and_labels_are_pointed_out(site, protocol):
    renamed = explorer.analyse(site("group,state", *["a,well", "b,sick", "a,sick"] * 30), protocol=protocol)
    assert "about 'arm', 'outcome', but 'group', 'state' was read" in told(renamed)
    assert "labels that the protocol lacks: 'sick'" in told(renamed)
    with pytest.raises(explorer.InputError, match=r"n is 2 × 2.*lacks: 'Well'"):
        explorer.analyse(site("arm,outcome", *["a,well", "b,ill", "a,Well"] * 30), protocol=protocol)


def test_the_fingerprint_covers_the_codebook(protocol):
    protocol.write_text(protocol.read_text().replace('"-99"', '"-98"'))
    with pytest.raises(explorer.InputError, match="changed after it was saved"):
        explorer.load(protocol)
