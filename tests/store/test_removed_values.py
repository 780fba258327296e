"""A list that was once long. Its rows stay for the sake of history, and must cost a reader nothing."""

import pytest
from sqlalchemy import Engine, event

from ontology_store import OntologyStore

SLOT = "shop-fruit"
GONE = f"""
WITH RECURSIVE gone(n) AS (SELECT -1 UNION ALL SELECT n - 1 FROM gone WHERE n > -5000)
INSERT INTO form_versions (slot, position, rank, text, loose_key, value, value_key, added, removed)
SELECT '{SLOT}', n, 0, 'x', 'x', 'x', 'x', 1, 2 FROM gone
"""


@pytest.mark.parametrize("analysed", [False, True])
def test_loading_a_list_does_not_read_its_removed_rows(store, path, sql, analysed):
    def count_steps(connection, *_):
        connection.connection.driver_connection.set_progress_handler(lambda: steps.append(1), 100)

    store.remove_value(SLOT, "cherry")
    sql(GONE)
    if analysed:
        sql("ANALYZE")
    reader, steps = OntologyStore(path), []
    event.listen(Engine, "before_execute", count_steps)
    try:
        assert reader.snapshot().lists_with(["apple", "x"])[SLOT].keys() == {"apple"}
        assert [value.value for value in reader.export().slots[SLOT].values] == ["apple", "Banana"]
    finally:
        event.remove(Engine, "before_execute", count_steps)
    assert len(steps) < 30
