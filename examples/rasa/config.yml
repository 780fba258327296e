recipe: default.v1
assistant_id: dst-example
language: en

# dst fills the slots, so Rasa's own NLU need only tell intents apart.
pipeline:
  - name: KeywordIntentClassifier
    case_sensitive: false

policies:
  - name: RulePolicy
