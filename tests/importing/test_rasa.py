import pytest

from ontology_store.errors import InvalidInputError
from ontology_store.files.formats import read_file
from ontology_store.schema import Intent, Slot, Value
from tracker import Tracker

DOMAIN = """
version: "3.1"
intents: [greet, inform, {book_coach: {use_entities: []}}]
entities: [{city: {roles: [from, to]}}, seat, number, ticket]
slots:
  last_search: {type: any, mappings: [{type: custom}]}
  number: {type: any, mappings: [{type: from_entity, entity: number}]}
  ticket: {type: text, mappings: [{type: from_entity, entity: ticket}]}
  origin: {type: text, mappings: [{type: from_entity, entity: city, role: from}]}
  destination: {type: text, mappings: [{type: from_entity, entity: city, role: to}]}
  passengers: {type: any, mappings: [{type: from_entity, entity: number}]}
  when: {type: any, mappings: [{type: from_entity, entity: time}]}
  seat:
    type: categorical
    values: [window, aisle, __other__]
    mappings: [{type: from_entity, entity: seat}]
  bike: &yes_or_no
    type: any
    mappings: [{type: from_intent, intent: affirm, value: yes}, {type: from_intent, intent: deny, value: no}]
  confirm_trip: *yes_or_no
forms:
  trip_form:
    required_slots: [origin, destination, passengers, when, seat, bike, confirm_trip]
responses:
  utter_ask_trip_form_passengers: [{text: "How many people are travelling?"}]
  utter_ask_when: [{text: "On which day, {name}?"}]
  utter_ask_seat:
  - text: Where would you like to sit?
    buttons: [{title: Gangway, payload: '/inform{{"seat": "aisle"}}'}]
"""
NLU = """
nlu:
- intent: book_coach
  examples: |
    - from [NYC]{"entity": "city", "role": "from", "value": "New York"} to [boston](city)
    - a [view](seat:window) or the [roof](seat), with [tea][{"entity": "drink"}]
- intent: inform
  examples:
  - text: to [Philly](city)
- lookup: city
  examples: |
    - Boston
    - Albany
- synonym: Philadelphia
  examples: |
    - Philly
- synonym: savings
  examples: |
    - piggy bank
- regex: code
  examples: |
    - '[A-Z]{3}'
"""


@pytest.fixture
def project(write):
    write("coach-bot/domain.yml", DOMAIN)
    write("coach-bot/credentials.yml", "[not read")
    write("coach-bot/data/old.md", "## intent:greet")
    return write("coach-bot/data/nlu/all.yml", NLU).parents[2]


def test_rasa_3(project):
    (domain,) = read_file(project, domain="c").ontology.domains
    cities = (
        Value("Boston"),
        Value("Albany"),
        Value("New York", ("NYC",)),
        Value("Philadelphia", ("Philly",)),
    )
    seats = (Value("window", ("view",)), Value("aisle", ("Gangway",)))
    assert domain.intents == (Intent("c", "book_coach"),)
    assert domain.slots == (
        Slot("c", "origin", "entity", "from city", values=cities),
        Slot("c", "destination", "entity", "to city", values_from="c-origin"),
        Slot("c", "passengers", "number", "How many people are travelling?"),
        Slot("c", "when", "date", "On which day, ?"),
        Slot("c", "seat", "categorical", "Where would you like to sit?", values=seats),
        Slot("c", "bike", "boolean"),
    )


def test_what_is_left_out_is_named(project):
    notes = " ".join(read_file(project).notes)
    names = "last_search number ticket confirm_trip greet roof drink savings code data/old.md"
    for name in names.split():
        assert f'"{name}"' in notes


def test_the_import_tracks_and_can_be_repeated(project, empty):
    empty.import_file(project)
    turn = Tracker(empty).update(user="I need a coach from NYC to Philly for three people")
    assert turn.state == {
        "coach_bot-origin": "New York",
        "coach_bot-destination": "Philadelphia",
        "coach_bot-passengers": "3",
    }
    empty.edit_slot("coach_bot-when", type="time", description="time of departure")
    assert empty.import_file(project).changes == ()


@pytest.mark.parametrize("form", ["{required_slots: {to: [M]}, ignored_intents: [a]}", "{to: [M]}"])
def test_rasa_2(read, form):
    domain = """
    entities: [stops, weight, note]
    slots:
      to: {type: unfeaturized}
      stops: {type: list}
      weight: {type: float, max_value: 9}
      note: {type: text, auto_fill: false}
    forms: {f: FORM}
    """
    text = domain.replace("FORM", form.replace("M", "{type: from_entity, entity: email}"))
    assert read("domain.yml", text).ontology.domains[0].slots == (
        Slot("bot", "to", "text", format="email"),
        Slot("bot", "stops", multiple=True),
        Slot("bot", "weight", "number"),
    )


def test_calm_with_its_domain_in_a_folder(write):
    flows = """
    flows:
      order_cake:
        description: Order a cake
        steps:
        - collect: flavour
          description: flavour of the sponge
          next: [{if: slots.flavour, then: [{collect: tiers, utter: utter_tiers}]}, {else: END}]
      helper: {if: False, steps: []}
      pattern_correction: {steps: [{collect: total}]}
    """
    write("b/data/flows.yml", flows)
    write("b/domain/a.yml", "slots: {flavour: {type: text}, total: {type: float}, tiers: {type: text}}")
    buttons = "[{title: Tall, payload: /SetSlots(tiers=three)}]"
    file = write(
        "b/domain/more/b.yaml", f"responses: {{utter_tiers: [{{text: 'How high?', buttons: {buttons}}}]}}"
    )
    (domain,) = read_file(file.parents[2]).ontology.domains
    assert domain.intents == (Intent("b", "order_cake", "Order a cake"),)
    assert domain.slots == (
        Slot("b", "flavour", "entity", "flavour of the sponge"),
        Slot("b", "tiers", "entity", "How high?", values=(Value("three", ("Tall",)),)),
    )


def test_faults_name_their_file(project, write):
    with pytest.raises(InvalidInputError, match="no Rasa domain"):
        read_file(project / "data")
    with pytest.raises(InvalidInputError, match="Import the project's folder"):
        read_file(project / "data/nlu/all.yml")
    write("coach-bot/data/bad.yml", "nlu: [{intent: a, examples: '- [x]{entity}'}]")
    with pytest.raises(InvalidInputError, match=r'bad\.yml: intent "a": the label of "x"'):
        read_file(project)


def test_an_intent_that_empties_a_slot_gives_it_no_value(read):
    mappings = "[{type: from_text}, {type: from_intent, intent: skip, value: null}]"
    document = read("domain.yml", f"slots: {{email: {{type: text, mappings: {mappings}}}}}")
    assert document.ontology.domains[0].slots == (Slot("bot", "email", "text", format="email"),)


def test_a_linked_folder_is_not_passed_over_in_silence(project):
    (project / "data/shared").symlink_to(project / "data")
    assert 'Links to folders were not followed: "data/shared".' in read_file(project).notes
