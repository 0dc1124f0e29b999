import numpy as np

from engine.library.lance import Lance


def test_tidying_leaves_few_files_however_often_it_runs(tmp_path):
    lance, name = Lance(tmp_path), "vectors-0000aaaa"
    lance.create(name, 8)
    for batch in range(3):
        keys = list(range(100 * batch, 100 * batch + 100))
        lance.add_vectors(name, keys, keys, np.random.default_rng(batch).random((100, 8)))
        lance.tidy(name, 0.2)
        lance.tidy(name, 0.0)
    assert len(lance.rows(name, ["key"])) == 300
    assert len(list(tmp_path.glob("*/*.lance/data/*"))) <= 3
