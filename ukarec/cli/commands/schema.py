import click

from ukarec.cli.console import output_file
from ukarec.cli.options import output_option
from ukarec.schema import schema_text


@click.command("schema")
@output_option
def command(output: str | None) -> None:
    """Print the JSON Schema of a record."""
    with output_file(output) as file:
        file.write(schema_text().encode())
