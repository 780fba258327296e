"""The intents and labels of MultiDoGO that are consistent enough to keep."""

from collections.abc import Mapping
from dataclasses import dataclass

from ontology_store.schema import SlotType, TextFormat


@dataclass(frozen=True)
class Field:
    name: str
    description: str
    asked_as: str
    """What an agent asks for, worded to follow "your"."""
    cue: str
    """A pattern for the words by which a customer shows, unasked, that a value is this one."""
    shape: str = r"[a-z]{2,}( [a-z]+){0,2}"
    """A pattern that a whole value matches."""
    type: SlotType = "text"
    format: TextFormat | None = None


@dataclass(frozen=True)
class Desk:
    description: str
    fields: Mapping[str, Field]
    """By label."""
    intents: Mapping[str, tuple[str, str]]
    """Name and description, by label."""
    held_out: str | None = None
    """A pattern for the words and intents of topics that are kept for evaluation."""


def _digits(name: str, description: str, asked_as: str, cue: str) -> Field:
    return Field(name, description, asked_as, cue, r"\d[\d ]{2,}\d", format="digits")


def _code(name: str, description: str, asked_as: str, cue: str) -> Field:
    return Field(
        name, description, asked_as, cue, r"(?=.*\d)(?=.{4})([a-z]{1,4}\b ?|\d+\b ?)+", format="code"
    )


_NAME = Field("name", "the customer's name", "name", r"name|\bi ?a?m\b|this is|myself")
_SSN = _digits("ssn", "social security number, or its last digits", "SSN", "ssn|social")
_PHONE = _digits("phone", "phone number to reach the customer on", "phone number", "phone|mobile|contact")
_ACCOUNT = _digits("account_number", "number of the customer's account", "account number", r"\bacc")
_ADDRESS = Field("address", "street address", "address", "address", r"\d+( \w+){2,}")
# The corpus often gives one of its two seat intents for the other.
_SEAT = ("manage_seat", "Check or change the assigned seat")

TRAINING = {
    "airline": Desk(
        "An airline's customer service",
        {
            "name": _NAME,
            "phone_number": _PHONE,
            "booking_confirmation_number": _code(
                "confirmation_number", "reference of the booking", "confirmation number", "confirm|booking"
            ),
            "departure_city": Field(
                "origin", "where the flight leaves from", "departure city", "from", type="entity"
            ),
            "arrival_city": Field(
                "destination", "where the flight goes", "destination", r"\bto\b", type="entity"
            ),
        },
        {
            "bookflight": ("book_flight", "Book a flight"),
            "changeseatassignment": _SEAT,
            "getboardingpass": ("get_boarding_pass", "Have the boarding pass sent"),
            "getseatinfo": _SEAT,
        },
    ),
    "fastfood": Desk(
        "Delivery details for a fast food order",
        {"name": _NAME, "phonenumber": _PHONE, "address": _ADDRESS},
        {},
        held_out="piz+a",
    ),
    "finance": Desk(
        "A bank's card and account services",
        {
            "name": _NAME,
            "ssn": _SSN,
            "account_number": _ACCOUNT,
            "card_number": _digits("card_number", "number on the card", "card number", "card|credit"),
            "address": _ADDRESS,
        },
        {
            "checkbalance": ("check_balance", "Hear the balance of an account"),
            "closeaccount": ("close_account", "Close an account"),
            "getroutingnumber": ("get_routing_number", "Find out the bank's routing number"),
            "orderchecks": ("order_checks", "Order a check book"),
            "reportlostcard": ("report_lost_card", "Report a card lost or stolen"),
            "updateaddress": ("update_address", "Change the address on file"),
        },
        held_out=r"transfer|dispute|\bmov(e|ed|ing)\b",
    ),
    "software": Desk(
        "A company's desk for orders and expense claims",
        {
            "name": _NAME,
            "account_number": _ACCOUNT,
            "company_name": Field("company", "name of the customer's company", "company's name", "company"),
            "password": _code("password", "one-time password", "one-time password", "pass|otp"),
            "quantity": Field(
                "quantity", "how many to order", "order quantity", "need|want|order", r"\w+", "number"
            ),
        },
        {
            "expensereport": ("claim_expenses", "Report travel expenses"),
            "startorder": ("start_order", "Order musical equipment"),
        },
        held_out="reportbrokensoftware|softwareupdate|checkserverstatus|skype|outlook|server",
    ),
}

HELD_OUT = {
    "insurance": Desk(
        "An insurer's customer service",
        {
            "name": _NAME,
            "ssn": _SSN,
            "phone_number": _PHONE,
            "policyid": _code("policy_number", "number of the insurance policy", "policy number", "policy"),
            "claimid": _code("claim_id", "reference of the claim", "claim ID", "claim"),
            "car_brand": Field("car_make", "maker of the car", "car's make", "make|brand|car", type="entity"),
            "car_model": Field(
                "car_model", "model of the car", "car's model", "model", "[a-z]{3,}", "entity"
            ),
            "car_year": Field("car_year", "year the car was made", "car's year", "year", r"\d{4}", "number"),
        },
        {
            "checkclaimstatus": ("check_claim", "Find out how a claim stands"),
            "getproofofinsurance": ("get_proof", "Get proof of insurance"),
            "reportbrokenphone": ("report_broken_phone", "Report a damaged phone"),
        },
    ),
    "media": Desk(
        "Cable, internet and phone subscriptions",
        {
            "username": _NAME,
            "current_city": Field("city", "city where the customer lives", "city", "city", type="entity"),
            "current_zipcode": _digits("zip_code", "the customer's postal code", "zip code", "zip|code|pin"),
            "datacategoryvalues": Field(
                "data_plan", "size of the data plan", "choice of plan", "", r"\d+ gb", "entity"
            ),
            "service_type": Field(
                "service", "kind of service wanted", "choice of service", "", "cable|internet|phone", "entity"
            ),
        },
        {
            "startserviceintent": ("start_service", "Sign up for a new service"),
            "viewbillsintent": ("view_bills", "See a bill"),
        },
    ),
}
