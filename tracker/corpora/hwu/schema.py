"""The intents and labels of HWU64 that are consistent enough to keep, grouped into domains."""

from collections.abc import Mapping
from dataclasses import dataclass

from ontology_store.schema import SlotType


@dataclass(frozen=True)
class Skill:
    description: str
    intents: Mapping[str, str]
    """The description of each intent, by the name of its file."""
    slots: Mapping[str, tuple[str, SlotType, str]]
    """Name, type and description, by label. "from place_name" is that label after the word "from"."""


SKILLS = {
    "alarm": Skill(
        "Alarms and wake-up calls",
        {"alarm_set": "Set an alarm", "alarm_query": "Check which alarms are set"},
        {"date": ("day", "date", "day of the alarm"), "time": ("time", "time", "when the alarm rings")},
    ),
    "calendar": Skill(
        "The user's diary",
        {"calendar_set": "Add an event or a reminder", "calendar_query": "Look up what is planned"},
        {
            "date": ("date", "date", "day of the event"),
            "time": ("time", "time", "time of the event"),
            "person": ("person", "text", "name of the person whom the event is with or for"),
        },
    ),
    "cooking": Skill(
        "Recipes and help with cooking",
        {"cooking_recipe": "Find out how to cook something"},
        {"food_type": ("dish", "entity", "the food to make")},
    ),
    "world_clock": Skill(
        "The time and date round the world",
        {"datetime_query": "Ask for the time or the date"},
        {"place_name": ("place", "entity", "city or country whose time is wanted")},
    ),
    "email": Skill(
        "Email and the address book",
        {
            "email_sendemail": "Write or answer an email",
            "email_query": "Check for emails",
            "email_querycontact": "Look up a contact's details",
        },
        {"person": ("contact", "text", "name of the other person")},
    ),
    "lights": Skill(
        "Smart lighting at home",
        {
            "iot_hue_lightchange": "Change the colour of the lights",
            "iot_hue_lightdim": "Dim the lights",
            "iot_hue_lightup": "Brighten the lights",
            "iot_hue_lightoff": "Turn the lights off",
        },
        {
            "house_place": ("room", "entity", "which room's lights"),
            "color_type": ("colour", "entity", "colour for the lights"),
        },
    ),
    "lists": Skill(
        "The user's lists",
        {"lists_createoradd": "Start a list or add to one", "lists_query": "Read out lists"},
        {"list_name": ("list_name", "entity", "which list")},
    ),
    "player": Skill(
        "Play music, audiobooks and games",
        {"play_music": "Play music", "play_audiobook": "Play an audiobook", "play_game": "Play a game"},
        {
            "artist_name": ("artist", "entity", "singer or band"),
            "song_name": ("song", "entity", "title of the song"),
            "music_genre": ("genre", "entity", "style of music"),
            "audiobook_name": ("book", "entity", "title of the audiobook"),
            "game_name": ("game", "entity", "name of the game"),
        },
    ),
    "shares": Skill(
        "Stock market prices",
        {"qa_stock": "Ask how shares are doing"},
        {"business_name": ("company", "entity", "company whose shares to look up")},
    ),
    "dictionary": Skill(
        "What words mean",
        {"qa_definition": "Ask for a definition"},
        {"definition_word": ("term", "text", "word or phrase to define")},
    ),
    "takeaway": Skill(
        "Takeaway food",
        {"takeaway_order": "Order a takeaway"},
        {
            "business_name": ("restaurant", "entity", "name of the place to order from"),
            "food_type": ("food", "entity", "dish or cuisine"),
        },
    ),
    "journey": Skill(
        "Trains and taxis",
        {
            "transport_ticket": "Buy a train ticket",
            "transport_query": "Ask for train times or directions",
            "transport_taxi": "Book a taxi",
        },
        {
            "from place_name": ("origin", "entity", "where the journey starts"),
            "to place_name": ("destination", "entity", "where the journey ends"),
            "date": ("date", "date", "day of travel"),
            "time": ("time", "time", "time of travel"),
        },
    ),
    "weather": Skill(
        "Weather forecasts",
        {"weather_query": "Ask about the weather"},
        {
            "place_name": ("place", "entity", "town or region of the forecast"),
            "date": ("date", "date", "day of the forecast"),
        },
    ),
}
