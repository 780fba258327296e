"""`dst ontology`."""

import typer

from cli.group import Group
from cli.ontology import advice, browse, files, schema, values

app = typer.Typer(
    cls=Group,
    no_args_is_help=True,
    help="Look at the ontology and edit it. The next turn sees each edit.\n\nExample: dst ontology list",
)
for _group in (browse, values, schema, files, advice):
    app.add_typer(_group.app)
