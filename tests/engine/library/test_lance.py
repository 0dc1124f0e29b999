import numpy as np

from engine.library.store.lance import ORDINAL_BITS, Lance


def test_tidying_after_a_deletion_leaves_few_files(tmp_path):
    lance, name = Lance(tmp_path), "vectors-0000aaaa"
    lance.create(name, 8)
    keys = [(edition << ORDINAL_BITS) + ordinal for edition in (1, 2) for ordinal in range(100)]
    lance.add_vectors(name, keys, keys, np.random.default_rng(0).random((200, 8)))
    lance.delete(name, [1])
    lance.tidy(name, 0.0)
    assert len(lance.rows(name, ["key"])) == 100
    assert len(list(tmp_path.glob("*/*.lance/data/*"))) <= 2
