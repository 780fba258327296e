"""How SUMBT and its baselines learn."""
