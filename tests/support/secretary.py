"""Use the secretary's pages with a plain client, and read what the standings then count."""

import io
import re
from html import unescape

from tests.support.web import form_fields
from ukarec.archive.people import People
from ukarec.archive.selection import Selection, opened

HEADINGS = "Date,Round,Pair 1,Pair 2,Score\n"


def get(served, path):
    return served.client.get(served.secretary + path, follow_redirects=True)


def post(served, path, data):
    return served.client.post(served.secretary + path, data=data, follow_redirects=True)


def upload(served, text, name="friday.csv"):
    return post(served, "/add", {"file": (io.BytesIO(text.encode()), name)})


def submit(served, page, button, changes=None):
    """Send the first form that has this button, as it is drawn but for the changes."""
    form = next(one for one in re.findall("<form.*?</form>", page.text, re.DOTALL) if f">{button}</button>" in one)
    address = re.search('action="([^"]+)"', form.partition(">")[0])
    data = form_fields(form) | (changes or {})
    return served.client.post(unescape(address[1]) if address else page.request.path, data=data, follow_redirects=True)


def radios(page):
    """By the words of each radio button, the field that choosing it sends."""
    found = re.findall('type="radio" name="([^"]+)" value="([^"]+)"[^>]*><span>([^<]+)', page.text)
    return {unescape(words).strip(): {name: unescape(value)} for name, value, words in found}


def counted_scores(served):
    with opened(served.path) as archive:
        return [tuple(checked.replay.score.values()) for checked in Selection(archive).games()]


def games_of(served, name):
    with opened(served.path) as archive:
        people = People(archive)
        (person,) = people.named(name)
        return sorted(people.games_of([person]))


def roster(served):
    with opened(served.path) as archive:
        return People(archive).labels
