"""The HTTP service. `server.serve` runs it, and `app.create_app` is what each worker serves."""
