from explorer.simulation.cache import SMALL_ENTRY, Cache


def test_it_forgets_the_longest_unused_entries_to_stay_within_its_bytes():
    cache, made = Cache(3 * SMALL_ENTRY), []
    for key in "abcadab":
        cache.get(key, lambda key=key: made.append(key))
    assert made == list("abcdb")
    cache.get("a", list, grows_to=3 * SMALL_ENTRY)
    assert (cache.bytes, cache.get("b", lambda: "anew")) == (3 * SMALL_ENTRY, "anew")


def test_keys_with_one_hash_stay_apart():
    cache = Cache()
    assert hash(-1) == hash(-2)
    assert [cache.get(key, lambda key=key: key) for key in (-1, -2)] == [-1, -2]
