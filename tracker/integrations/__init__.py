"""The tracker inside other tools: Ray Data, ConvLab-3 and Rasa. Only the `ray_` modules import their tool."""
