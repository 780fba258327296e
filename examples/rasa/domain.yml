version: "3.1"

intents: [book]

actions: [action_dst]

slots:
  dst_context:
    type: any
    mappings: [{type: custom, action: action_dst}]
  dst_rejected:
    type: any
    mappings: [{type: custom, action: action_dst}]
  restaurant_food:
    type: text
    influence_conversation: false
    mappings: [{type: custom, action: action_dst}]
  restaurant_people:
    type: float
    influence_conversation: false
    mappings: [{type: custom, action: action_dst}]
  restaurant_time:
    type: text
    influence_conversation: false
    mappings: [{type: custom, action: action_dst}]

forms:
  table_form:
    required_slots: [restaurant_food, restaurant_people, restaurant_time]

responses:
  utter_ask_restaurant_food: [{text: "What kind of food would you like?"}]
  utter_ask_restaurant_people: [{text: "For how many people?"}]
  utter_ask_restaurant_time: [{text: "At what time?"}]
  utter_booked: [{text: "Booked: {restaurant_food} food for {restaurant_people} at {restaurant_time}."}]
  utter_default: [{text: "Sorry, I cannot use that. Please try again."}]
