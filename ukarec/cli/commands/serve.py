import sys
import threading
import webbrowser

import click

from ukarec.cli.console import say, tell


@click.command("serve")
@click.argument("archive", type=click.Path(readable=False))
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8524, show_default=True, metavar="N", help="0 picks a free one."
)
@click.option("--share", is_flag=True, help="Let phones on this network connect. Only for a network that you trust.")
@click.option("--no-browser", is_flag=True, help="Do not open the secretary's link in a browser.")
@click.option("--public-url", metavar="URL", help="The address of a reverse proxy in front of this server.")
def command(archive: str, port: int, share: bool, no_browser: bool, public_url: str | None) -> None:
    """Run the club from a browser: results, standings, scoring at the table and rulings.

    ARCHIVE is made if it does not exist. The first line printed is the secretary's link, which can change
    everything: keep it to yourself. Quit or Ctrl-C stops the server, and the same links work when it is started again.
    """
    from ukarec.web.server import serve

    def announce(link: str, for_phones: str | None) -> None:
        say([link])
        sys.stdout.flush()
        tell("That is the secretary's link: keep it to yourself. Leave this window open; Ctrl-C stops the server.")
        if for_phones:
            tell(f"Phones reach it at {for_phones}, through the links and codes that the secretary's pages give out.")
        elif share:
            tell("This computer is on no network, so no phone can reach it yet. Join the hall's Wi-Fi or a hotspot.")
        else:
            tell("Only this computer can reach it. To let phones join, press the button under Phones.")
        if not no_browser:
            # A text-mode browser would not return until it was closed.
            threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()

    serve(archive, port, share, public_url, announce)
