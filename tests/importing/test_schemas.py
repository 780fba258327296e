import json
from datetime import date, datetime
from decimal import Decimal
from enum import StrEnum
from typing import Literal

import pytest
import yaml
from pydantic import BaseModel, Field

from ontology_store.errors import InvalidInputError
from ontology_store.schema import Domain, Intent, Slot, Value


def values(*texts):
    return tuple(map(Value, texts))


class Port(StrEnum):
    DOVER = "Dover"
    CALAIS = "Calais"


class Contact(BaseModel):
    email: str
    born: date | None = Field(None, title="Day of birth")


class Crossing(BaseModel):
    """Book a ferry"""

    kind: Literal["ferry"]
    origin: Port = Field(description="where it leaves from")
    destination: Port | None = None
    leaves: datetime
    cars: int = Field(1, gt=0, le=3)
    budget: Decimal | None = None
    extras: list[Literal["cabin", "meal"]] = []
    pet: bool | None = None
    contact: Contact
    onward: "Crossing | None" = None
    tags: dict[str, str] = {}


@pytest.mark.parametrize("name", ["s.json", "s.yaml"])
def test_pydantics_schema(read, empty, write, name):
    tree = Crossing.model_json_schema()
    text = json.dumps(tree) if name == "s.json" else yaml.safe_dump(tree, sort_keys=False)
    document = read(name, text)
    (domain,) = document.ontology.domains
    assert (domain.name, domain.description) == ("Crossing", "Book a ferry")
    assert domain.slots == (
        Slot("Crossing", "origin", "categorical", "where it leaves from", values=values("Dover", "Calais")),
        Slot("Crossing", "destination", "categorical", values_from="Crossing-origin"),
        Slot("Crossing", "leaves_date", "date"),
        Slot("Crossing", "leaves_time", "time"),
        Slot("Crossing", "cars", "number", min=1, max=3),
        Slot("Crossing", "budget", "number"),
        Slot("Crossing", "extras", "categorical", multiple=True, values=values("cabin", "meal")),
        Slot("Crossing", "pet", "boolean"),
        Slot("Crossing", "contact_email", "text", format="email"),
        Slot("Crossing", "contact_born", "date", "Day of birth", direction="past"),
    )
    for name_left_out in ("kind", "onward", "tags"):
        assert f'"Crossing-{name_left_out}"' in " ".join(document.notes)
    empty.import_file(file := write(name, text))
    assert (empty.export(), empty.import_file(file).changes) == (document.ontology, ())


SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}}
ABOUT = {"name": "get-weather", "description": "Forecast"}
MCP = {**ABOUT, "inputSchema": SCHEMA}


@pytest.mark.parametrize(
    "tree",
    [
        {"type": "function", "function": {**ABOUT, "parameters": SCHEMA}},
        [{"type": "web_search"}, {"type": "function", **ABOUT, "parameters": SCHEMA, "strict": True}],
        {"model": "m", "tools": [{**ABOUT, "input_schema": SCHEMA}, {"type": "bash_1", "name": "bash"}]},
        {"jsonrpc": "2.0", "result": {"tools": [MCP]}},
        {"functionDeclarations": [{**ABOUT, "parameters": {**SCHEMA, "type": "OBJECT"}}]},
        {"type": "json_schema", "json_schema": {**ABOUT, "schema": SCHEMA}},
    ],
)
def test_each_makers_tools(read, tree):
    name = "get_weather"
    expected = Domain(name, "Forecast", (Slot(name, "city"),), (Intent(name, name, "Forecast"),))
    assert read("t.json", tree).ontology.domains == (expected,)


def test_tools_in_one_domain_share_their_slots(read):
    def tool(name, **properties):
        return {"name": name, "parameters": {"properties": properties}}

    tools = [
        tool("find", seat={"enum": ["aisle", "window"]}, bags={"type": "integer"}),
        tool("book", seat={"enum": ["window", "exit"]}, bags={"type": "boolean"}),
        {"name": "cancel"},
    ]
    assert len(read("t.json", tools).ontology.domains) == 3
    document = read("t.json", tools, domain="air")
    (domain,) = document.ontology.domains
    assert [intent.name for intent in domain.intents] == ["find", "book", "cancel"]
    assert domain.slots[0].values == values("aisle", "window", "exit")
    assert document.notes == ('Defined in two ways, of which the first was kept: "air-bags".',)


@pytest.mark.parametrize(
    ("schema", "options", "note"),
    [
        (
            {"type": ["string", "null"], "enum": ["a", "b", None]},
            {"type": "categorical", "values": values("a", "b")},
            "",
        ),
        ({"anyOf": [{"enum": ["a", "b"]}, {"type": "string"}]}, {"values": values("a", "b")}, ""),
        (
            {"oneOf": [{"const": "s", "title": "small"}, {"const": "l"}]},
            {"type": "categorical", "values": (Value("s", ("small",)), Value("l"))},
            "",
        ),
        ({"enum": [8, 16]}, {"type": "number", "min": 8, "max": 16, "values": values("8", "16")}, "between"),
        ({"type": "integer", "maximum": 5, "exclusiveMaximum": True}, {"type": "number", "max": 4}, ""),
        ({"type": "number", "exclusiveMinimum": 0}, {"type": "number", "min": 0}, "exclusive"),
        ({"allOf": [{"type": "number"}, {"minimum": 0.5}]}, {"type": "number", "min": 0.5}, ""),
        ({"type": "string", "pattern": r"^\d{5}$"}, {"type": "text", "format": "digits"}, "pattern"),
        ({"description": "as YYYY-MM-DD"}, {"type": "date", "description": "as YYYY-MM-DD"}, "Guessed"),
        ({"anyOf": [{"type": "string"}, {"type": "array"}]}, {"multiple": True}, ""),
        ({"enum": ["a", "dontcare"]}, {"type": "categorical", "values": values("a")}, '"dontcare"'),
        ({"type": "string", "format": "ipv4", "default": "x"}, {}, "Defaults"),
        ({"description": "y" * 3000}, {"description": "y" * 2000}, "cut"),
        ({"$ref": "other.json#/a"}, None, "only references"),
        ({"type": "string", "readOnly": True}, None, "read-only"),
    ],
)
def test_a_property(read, schema, options, note):
    document = read("s.schema.json", {"properties": {"first": {}, "x": schema}})
    assert document.ontology.slots.get("s-x") == (None if options is None else Slot("s", "x", **options))
    assert note in " ".join(document.notes) if note else not document.notes


def test_a_guess_does_not_undo_the_users_choice(empty, write):
    file = write("s.json", {"properties": {"zip": {}, "zip_format": {}}})
    empty.import_file(file)
    assert [slot.format for slot in empty.export().slots.values()] == ["digits", None]
    empty.edit_slot("s-zip", type="entity")
    assert empty.import_file(file).changes == ()


@pytest.mark.parametrize(
    ("properties", "message"),
    [
        ({"x": {"$ref": "#/$defs/y"}}, 'property "x": The reference .* leads nowhere'),
        ({"x": "string"}, 'property "x": Found "string"'),
        ({"x": {"type": "number", "minimum": 5, "maximum": 1}}, "above max"),
        ({}, "no slot"),
    ],
)
def test_a_faulty_schema(read, properties, message):
    with pytest.raises(InvalidInputError, match=message):
        read("s.json", {"properties": properties})


def test_an_sgd_schema(read):
    listed = {"seats": ["1", "2", "4"], "shared": ["True", "False"], "cab-class": ["Pool", "Van"]}
    slots = [
        {"name": name, "is_categorical": name in listed, "possible_values": listed.get(name, [])}
        for name in [*listed, "pickup_time", "to", "fare"]
    ]
    intent = {"name": "Ride", "required_slots": [*listed, "to"], "optional_slots": {"pickup_time": "now"}}
    document = read("schema.json", [{"service_name": "cab", "slots": slots, "intents": [intent]}])
    assert document.ontology.domains[0].slots == (
        Slot("cab", "seats", "number", min=1, max=4),
        Slot("cab", "shared", "boolean"),
        Slot("cab", "class", "categorical", values=values("Pool", "Van")),
        Slot("cab", "pickup_time", "time"),
        Slot("cab", "to"),
    )
    assert 'Slots that no intent takes were left out: "cab-fare".' in document.notes
