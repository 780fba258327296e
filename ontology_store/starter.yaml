domains:
  - name: restaurant
    description: Find a restaurant and book a table
    intents:
      - {name: find, description: Look for a place to eat}
      - {name: book, description: Reserve a table}
      - {name: cancel, description: Cancel a table reservation}
    slots:
      - name: food
        description: type of cuisine
        type: entity
        values:
          - {value: italian, synonyms: [pizza, pasta]}
          - {value: chinese, synonyms: [cantonese, dim sum]}
          - {value: indian, synonyms: [curry]}
          - {value: japanese, synonyms: [sushi, ramen]}
          - thai
          - vietnamese
          - {value: mexican, synonyms: [tacos]}
          - french
          - {value: spanish, synonyms: [tapas]}
          - greek
          - turkish
          - lebanese
          - {value: british, synonyms: [english, pub food]}
          - {value: american, synonyms: [burgers]}
          - {value: seafood, synonyms: [fish]}
      - name: area
        description: part of town where the restaurant is
        type: categorical
        values: &areas
          - {value: centre, synonyms: [center, central, downtown, city centre, town centre]}
          - north
          - south
          - east
          - west
      - name: price
        description: how expensive the restaurant is
        type: categorical
        values: &prices
          - {value: cheap, synonyms: [inexpensive, budget, affordable]}
          - {value: moderate, synonyms: [mid-range, moderately priced, reasonably priced]}
          - {value: expensive, synonyms: [upscale, upmarket, high-end]}
      - {name: name, description: name of the restaurant, type: entity}
      - {name: people, description: number of people at the table, type: number, min: 1, max: 20}
      - {name: date, description: day of the table reservation, type: date}
      - {name: time, description: time of the table reservation, type: time, hours: ["11:00", "22:30"]}
      - name: diets
        description: dietary needs of the guests
        type: categorical
        multiple: true
        values:
          - {value: vegetarian, synonyms: [veggie]}
          - {value: vegan, synonyms: [plant-based]}
          - {value: gluten-free, synonyms: [coeliac, celiac]}
          - halal
          - kosher
      - {name: outdoor, description: whether the table should be outside, type: boolean}

  - name: hotel
    description: Find a hotel and book a room
    intents:
      - {name: find, description: Look for a place to stay}
      - {name: book, description: Reserve a room}
      - {name: cancel, description: Cancel a room reservation}
    slots:
      - {name: name, description: name of the hotel, type: entity}
      - {name: area, description: part of town where the hotel is, type: categorical, values: *areas}
      - {name: price, description: how expensive the hotel is, type: categorical, values: *prices}
      - {name: stars, description: star rating of the hotel, type: number, min: 1, max: 5}
      - name: room
        description: kind of room
        type: categorical
        values: [single, double, twin, family, suite]
      - {name: people, description: number of guests staying, type: number, min: 1, max: 12}
      - {name: date, description: day of check-in at the hotel, type: date}
      - {name: nights, description: number of nights to stay, type: number, min: 1, max: 60}
      - {name: parking, description: whether the hotel must have parking, type: boolean}
      - {name: wifi, description: whether the hotel must have wifi or internet, type: boolean}

  - name: taxi
    description: Book a taxi ride
    intents:
      - {name: book, description: Order a taxi}
      - {name: cancel, description: Cancel a taxi ride}
    slots:
      - name: departure
        description: place where the taxi picks up from
        type: entity
        values:
          - airport
          - {value: train station, synonyms: [railway station]}
          - {value: bus station, synonyms: [coach station]}
          - hospital
          - university
          - museum
          - stadium
      - {name: destination, description: place where the taxi goes to, type: entity, values_from: taxi-departure}
      - {name: date, description: day of the taxi ride, type: date}
      - {name: time, description: time when the taxi picks up, type: time}
      - {name: people, description: number of passengers in the taxi, type: number, min: 1, max: 8}
      - {name: phone, description: phone number for the driver to call, type: text, format: digits, dontcare: false}
