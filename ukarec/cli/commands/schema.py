import click

from ukarec.app.files import format_for
from ukarec.cli.console import write_output
from ukarec.cli.options import output_option
from ukarec.model.schema import schema_text


@click.command("schema")
@output_option
def command(output: str | None) -> None:
    """Print the JSON Schema of a record."""
    format_for(output, {".json": "json"}, "json")
    write_output(output, schema_text().encode())
