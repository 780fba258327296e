# Model-written, model-labelled and never trained on.
# Each turn's value is absent from the ontology (the benchmark adds it) and shares no word or stem with the user's text.
ontology:
  domains:
    - name: dentist
      description: Book an appointment at a dental practice
      slots:
        - name: treatment
          description: treatment or service the patient wants
          type: categorical
          values: [check-up, filling, root canal, crown, bridge, implant, veneers, x-ray, fluoride varnish,
                   fissure sealant, inlay, gum graft, bone graft, sinus lift, biopsy, sports mouthguard,
                   oral cancer screening, second opinion, abscess drainage, composite bonding, tongue-tie release,
                   stitch removal]
        - name: symptom
          description: problem the patient is complaining of
          type: entity
          values: [toothache, chipped tooth, cold sensitivity, swollen cheek, jaw clicking, lockjaw, mouth ulcer,
                   receding gums, lost filling, numb lip, burning tongue, metallic taste, earache, headache, fever,
                   trapped food, overbite, white patches, difficulty swallowing, cold sore, snoring, swollen glands]
        - {name: date, description: day of the appointment, type: date}
        - {name: new_patient, description: whether this is the patient's first visit to the practice, type: boolean}
    - name: car_rental
      description: Rent a car or another vehicle
      slots:
        - name: vehicle
          description: type of vehicle to rent
          type: categorical
          values: [economy, compact, midsize sedan, full-size sedan, hatchback, station wagon, coupe, suv, crossover,
                   pickup truck, cargo van, box truck, flatbed truck, refrigerated van, tow truck, motorcycle,
                   scooter, quad bike, dune buggy, vintage car, armored car, wheelchair van]
        - name: extra
          description: optional extra added to the rental
          type: entity
          values: [roof box, bike rack, ski rack, tow hitch, toll pass, prepaid fuel, unlimited mileage,
                   roadside assistance, collision waiver, theft protection, windshield cover, dash cam,
                   phone charger, first aid kit, spare key, pet barrier, cool box, sun shade, cross-border permit,
                   late return, hotel delivery, jumper cables]
        - {name: pickup_date, description: day the rental starts, type: date}
        - {name: days, description: length of the rental in days, type: number, min: 1, max: 60}
    - name: cinema
      description: Buy cinema tickets and order snacks for the showing
      slots:
        - name: genre
          description: kind of film to see
          type: categorical
          values: [action, adventure, drama, romance, documentary, musical, fantasy, crime, mystery, war, biography,
                   sports, superhero, martial arts, spy, disaster, film noir, silent, heist, courtroom, political,
                   concert]
        - name: snack
          description: food or drink ordered with the tickets
          type: entity
          values: [popcorn, nachos, pretzel, pizza, chocolate bar, gummy bears, licorice, jelly beans, peanuts,
                   cookie, brownie, churros, donut, muffin, chicken tenders, mozzarella sticks, cola, lemonade,
                   orange juice, green tea, beer, red wine]
        - {name: tickets, description: number of tickets, type: number, min: 1, max: 12}
        - {name: time, description: start time of the showing, type: time}
    - name: barbecue
      description: Order food from a barbecue restaurant
      slots:
        - name: main
          description: meat, fish or other main item from the grill
          type: categorical
          values: [brisket, pulled pork, baby back ribs, burnt ends, tri-tip, ribeye steak, pork belly, ham,
                   chicken wings, chicken thighs, turkey breast, duck, quail, lamb chops, goat, rabbit, salmon,
                   catfish, swordfish, oysters, tofu, halloumi]
        - name: side
          description: side dish that comes with the order
          type: entity
          values: [baked beans, collard greens, fried okra, onion rings, french fries, dirty rice, garlic bread,
                   biscuits, dill pickles, deviled eggs, asparagus, mushrooms, brussels sprouts, broccoli,
                   glazed carrots, black-eyed peas, watermelon, applesauce, stuffed peppers, sliced tomatoes,
                   creamed spinach, roasted beets]
        - {name: pickup_time, description: time the order will be collected, type: time}
        - {name: name, description: name the order is under, type: text}
    - name: storage
      description: Rent a self storage unit
      slots:
        - name: feature
          description: feature the unit or the facility must have
          type: categorical
          values: [drive-up access, loading dock, roll-up door, high ceiling, shelving, interior lighting,
                   fire sprinklers, pest treatment, flood barrier, perimeter fence, keypad entry, padlock included,
                   on-site manager, free parking, moving carts, package acceptance, insurance included,
                   online billing, restrooms, wifi, waste disposal, forklift service]
        - name: contents
          description: what the customer will keep in the unit
          type: entity
          values: [mattress, dining table, desk, piano, refrigerator, washing machine, television, computers, books,
                   vinyl records, paintings, wine, toys, power tools, lawn mower, kayak, skis, golf clubs,
                   camping gear, tires, christmas decorations, rugs]
        - {name: move_in, description: day the rental of the unit starts, type: date}
        - {name: months, description: number of months the unit is needed, type: number, min: 1, max: 36}

turns:
  - slot: dentist-treatment
    value: teeth whitening
    user: "Could the dentist bleach my smile a few shades brighter before my wedding?"
  - slot: dentist-treatment
    value: extraction
    user: "I need a dentist to pull one of my back teeth."
  - slot: dentist-treatment
    value: dentures
    system: "What treatment would you like the appointment for?"
    user: "My mother needs a new set of false teeth."
  - slot: dentist-treatment
    value: braces
    user: "I'd like the dentist to fit my son with those metal wires that straighten your teeth."
  - slot: dentist-treatment
    value: cleaning
    system: "Which dental treatment shall I book you in for?"
    user: "Just a scale and polish with the hygienist, please."
  - slot: dentist-symptom
    value: bad breath
    user: "I'd like to see a dentist about my halitosis."
  - slot: dentist-symptom
    value: dry mouth
    system: "What problem should I note down for the dentist?"
    user: "I've had hardly any saliva lately, I feel parched all the time."
  - slot: dentist-symptom
    value: teeth grinding
    system: "What would you like the dentist to look at?"
    user: "My wife says I clench and gnash all night in my sleep."
  - slot: dentist-symptom
    value: loose tooth
    user: "One of my molars has gone wobbly, can I get in to see the dentist?"
  - slot: dentist-symptom
    value: stained teeth
    system: "What symptoms are you seeing the dentist about?"
    user: "My enamel has gone all yellow and discolored."

  - slot: car_rental-vehicle
    value: convertible
    user: "I want to rent a car where the top goes down."
  - slot: car_rental-vehicle
    value: minivan
    system: "What type of vehicle would you like to rent?"
    user: "A people carrier, one of those family seven-seaters with sliding doors."
  - slot: car_rental-vehicle
    value: electric car
    system: "What sort of rental are you after?"
    user: "Something that runs only on batteries, like a Tesla."
  - slot: car_rental-vehicle
    value: motorhome
    user: "We'd like to rent an RV that we can sleep and cook in on our road trip."
  - slot: car_rental-vehicle
    value: limousine
    user: "Can I rent one of those long stretch cars people take to prom?"
  - slot: car_rental-extra
    value: child seat
    user: "The rental car will need a booster for my little girl."
  - slot: car_rental-extra
    value: gps
    system: "Would you like any extras with the car?"
    user: "A sat nav, please, I don't know the roads there."
  - slot: car_rental-extra
    value: additional driver
    user: "Can you put my husband on the car rental too, so we can take turns at the wheel?"
  - slot: car_rental-extra
    value: wifi hotspot
    system: "Anything to add to your car rental?"
    user: "Yes, something that gives us internet on the road."
  - slot: car_rental-extra
    value: snow chains
    system: "Do you need any equipment with the rental car?"
    user: "Those metal links you wrap around the tires for icy mountain roads."

  - slot: cinema-genre
    value: horror
    user: "Get me tickets for a really scary movie."
  - slot: cinema-genre
    value: comedy
    system: "What kind of film would you like to see?"
    user: "Something funny, I could use a laugh."
  - slot: cinema-genre
    value: western
    user: "My dad wants to see a cowboy film at the cinema."
  - slot: cinema-genre
    value: science fiction
    system: "Which sort of movie should I look for?"
    user: "Anything with aliens and spaceships."
  - slot: cinema-genre
    value: animation
    user: "I'd like cinema tickets for a cartoon."
  - slot: cinema-snack
    value: cotton candy
    system: "Any snacks to go with your movie tickets?"
    user: "Some of that fluffy pink spun sugar on a stick."
  - slot: cinema-snack
    value: ice cream
    user: "Could you add a tub of vanilla gelato to my cinema booking?"
  - slot: cinema-snack
    value: hot dog
    system: "Would you like something to eat during the film?"
    user: "A frankfurter in a bun, please."
  - slot: cinema-snack
    value: coffee
    system: "Can I get you a drink for the screening?"
    user: "I'll have a cup of joe, or I'll never stay awake."
  - slot: cinema-snack
    value: champagne
    user: "It's our anniversary, so add a bottle of French bubbly to the movie tickets."

  - slot: barbecue-main
    value: shrimp
    user: "I'd like to order the prawns off the barbecue."
  - slot: barbecue-main
    value: venison
    system: "What would you like from the smoker?"
    user: "I'll try the deer meat."
  - slot: barbecue-main
    value: squid
    user: "For my barbecue order, make the main the grilled calamari."
  - slot: barbecue-main
    value: sausage
    system: "Which meat do you want on your barbecue plate?"
    user: "Give me the bratwurst."
  - slot: barbecue-main
    value: hamburger
    system: "What can we put on the grill for you?"
    user: "Just a beef patty on a bun."
  - slot: barbecue-side
    value: coleslaw
    system: "Which side would you like with your barbecue?"
    user: "That shredded cabbage salad with the mayo."
  - slot: barbecue-side
    value: eggplant
    user: "Add a side of aubergine to my barbecue order."
  - slot: barbecue-side
    value: sweet potatoes
    user: "Can I get the yams on the side with my barbecue plate?"
  - slot: barbecue-side
    value: macaroni and cheese
    system: "Your barbecue platter comes with one side. What will it be?"
    user: "The elbow pasta in cheddar sauce."
  - slot: barbecue-side
    value: chickpeas
    user: "I'd like some garbanzos as the side for my barbecue order."

  - slot: storage-feature
    value: climate control
    user: "I need a storage unit that's kept at a steady temperature and humidity all year."
  - slot: storage-feature
    value: video surveillance
    system: "Is there anything the storage facility has to have?"
    user: "I want security cameras watching the place."
  - slot: storage-feature
    value: 24-hour access
    user: "I'm looking for a storage unit I can get into at any time, day or night."
  - slot: storage-feature
    value: elevator
    system: "Which features matter to you in a storage facility?"
    user: "It has to have a lift, I can't carry things up the stairs."
  - slot: storage-feature
    value: power outlet
    user: "Do you have a storage unit with a socket where I can plug things in?"
  - slot: storage-contents
    value: sofa
    user: "I need a storage unit for my couch."
  - slot: storage-contents
    value: documents
    system: "What will you be keeping in the unit?"
    user: "Old paperwork, mostly tax files and contracts."
  - slot: storage-contents
    value: clothing
    system: "What are you planning to put into storage?"
    user: "My coats, dresses, shirts and sweaters."
  - slot: storage-contents
    value: luggage
    user: "I'd like a storage locker to leave my suitcases in."
  - slot: storage-contents
    value: exercise equipment
    system: "What do you need to store with us?"
    user: "My home gym stuff, a treadmill and some weights."
