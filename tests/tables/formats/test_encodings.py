import pytest

from explorer.common.errors import InputError
from explorer.tables import ENCODINGS, ReadOptions
from explorer.tables.formats.opening import opened

WORDS = {
    "Unicode": ["Zürich", "Москва", "東京"],
    "Western": ["Zürich", "España", "café"],
    "Central European": ["Łódź", "Kraków", "Gdańsk"],
    "Cyrillic": ["Москва", "Казань", "Новосибирск"],
    "Greek": ["Αθήνα", "Πάτρα"],
    "Turkish": ["İzmir", "Muğla"],
    "Hebrew": ["חיפה", "אילת"],
    "Arabic": ["دبي", "بيروت"],
    "Baltic": ["Rīga", "Šiauliai"],
    "Vietnamese": ["Đông", "Sơn"],
    "Thai": ["กรุงเทพ", "ภูเก็ต"],
    "Japanese": ["東京", "大阪", "名古屋", "さっぽろ"],
    "Simplified Chinese": ["北京", "上海", "广州", "深圳"],
    "Traditional Chinese": ["臺北", "高雄", "臺中", "新竹"],
    "Korean": ["서울", "부산", "인천", "대구"],
}
LONG_ASCII = "k\n" + "plain\n" * 100_000  # more than chardet reads, in one piece


def sample(encoding):
    """A file's content, and its counts."""
    words = WORDS[ENCODINGS[encoding].partition(" (")[0]]
    return "\n".join(["k", *words * 5]).encode(encoding), dict.fromkeys(words, 5)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_offered_encoding_reads(counts, encoding):
    content, expected = sample(encoding)
    assert counts(content, encoding=encoding) == expected


@pytest.mark.parametrize("encoding", ["cp1252", "cp932", "euc_jis_2004", "gb18030", "big5hkscs", "cp949"])
def test_a_detected_code_page_is_named(counts, notes, encoding):
    content, expected = sample(encoding)
    assert counts(content) == expected
    assert f"read as {ENCODINGS[encoding]}" in notes(content)


@pytest.mark.parametrize("encoding", [name for name in ENCODINGS if name.startswith("utf")])
def test_unicode_needs_no_mark_and_gets_no_note(counts, notes, encoding):
    content, expected = sample(encoding)
    assert counts(content) == expected
    assert "encoding" not in notes(content)


@pytest.mark.parametrize("encoding", ["cp1250", "cp1251"])
def test_a_wrong_guess_is_named_with_its_cure(read, encoding):
    (note,) = [note for note in read(sample(encoding)[0]).notes if note.settings == ("encoding",)]
    assert note.severity == "warning"
    assert "Windows-1252" in note.text


@pytest.mark.parametrize("word", ["España", "café", "€€€", "Zürich", "£5", "São Paulo"])
@pytest.mark.parametrize("times", [1, 30])
def test_short_western_files(counts, word, times):
    assert counts(("k\n" + f"{word}\n" * times).encode("cp1252")) == {word: times}


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16-le", "utf-16-be"])
def test_an_accent_after_much_ascii(counts, encoding):
    assert counts(f"{LONG_ASCII}café\n".encode(encoding)) == {"café": 1, "plain": 100_000}


def test_a_late_byte_that_does_not_decode_has_its_line(read):
    with pytest.raises(InputError, match="line 100003") as refusal:
        read(f"é\n{LONG_ASCII}".encode() + b"\xff\n")
    assert refusal.value.note.settings == ("encoding",)


@pytest.mark.parametrize("padding", [b"\x1a", b"\0" * 64])
@pytest.mark.parametrize("word", ["tea", "café"])
def test_padding_does_not_make_text_binary(counts, word, padding):
    assert counts(f"k\n{word}\n{word}\n".encode("cp1252") + padding) == {word: 2}


def test_damaged_utf8_in_a_short_file_is_pointed_out(read, notes):
    content = "k,count\nü,1\nä,1\nö,1\n".encode() + b"\xff,2\n"
    assert "garbled" in notes(content)
    with pytest.raises(InputError, match="line 5"):
        read(content, encoding="utf-8")


@pytest.mark.parametrize(
    ("written", "chosen", "named"),
    [
        ("cp1252", None, "cp1252"),
        ("cp850", "IBM850", "cp850"),
        ("utf-16", None, None),
        ("utf8", "UTF8", None),
    ],
)
def test_the_grid_names_an_encoding_that_is_not_unicode(save, written, chosen, named):
    with opened(save("k\ncafé\nthé\n".encode(written)), ReadOptions(encoding=chosen)) as grid:
        assert grid.encoding == named
