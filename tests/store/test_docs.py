import re
from pathlib import Path

from ontology_store import OntologyStore

PAGE = (Path(__file__).parents[2] / "docs" / "ontology.md").read_text(encoding="utf-8")
BLOCKS = dict(re.findall(r"```(\w+)\n(.*?)```", PAGE, re.DOTALL))


def test_the_examples_work(path, sql, monkeypatch):
    monkeypatch.chdir(path.parent)
    Path("pizza.yaml").write_text(BLOCKS["yaml"])
    exec(BLOCKS["python"], {})
    store = OntologyStore(path)
    for statement in BLOCKS["sql"].splitlines():
        sql(statement)
    store.reindex()
    slots = store.export().slots
    assert [value.value for value in slots["pizza-toppings"].values] == ["ham", "mushrooms", "pineapple"]
    assert (slots["pizza-count"].description, slots["pizza-count"].max) == ("how many pizzas", 12)
