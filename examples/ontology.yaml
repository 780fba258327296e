domains:
  - name: clinic
    description: Make an appointment with a doctor
    intents:
      - {name: book, description: Make an appointment}
      - {name: cancel, description: Cancel an appointment}
    slots:
      - name: doctor
        description: doctor whom the patient wants to see
        type: categorical
        values:
          # "Patel" is on two values on purpose, so `dst ontology check` needs --ignore shared-synonym:clinic-doctor.
          - {value: Asha Patel, synonyms: [Patel], id: d1}
          - {value: Ravi Patel, synonyms: [Patel], id: d2}
          - {value: Mary Okafor, synonyms: [Okafor], id: d3}
      - {name: date, description: day of the appointment, type: date}
      - {name: time, description: time of the appointment, type: time, hours: ["08:00", "18:00"]}
      - {name: phone, description: phone number of the patient, type: text, format: digits, dontcare: false}
