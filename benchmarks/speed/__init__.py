"""How the tracker and the commands fare as the ontology grows."""
