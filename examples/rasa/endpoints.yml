action_endpoint:
  url: http://127.0.0.1:8000/v1/rasa/webhook
  headers:
    Authorization: Bearer ${DST_TRACK_TOKEN}
