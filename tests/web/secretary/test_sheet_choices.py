"""The check page's questions and choices. The names are made up."""

import io
import re
from html import unescape

from tests.support.secretary import get, post, submit, upload

ODD = "Date,Tahi,Rua,Hua,Raffle\n{} March 2026,Aroha & Hēmi,Ben & Mere,11-7,ham\n"


def follow(served, page, words):
    return served.client.get(unescape(re.search(f'href="([^"]+)">{words}', page.text)[1]))


def test_an_answer_and_a_column_left_out_are_remembered_set_aside_and_forgotten(served):
    page = follow(served, upload(served, ODD.format(6)), "Yes")
    assert "Some cells are not read" in page.text
    page = follow(served, page, "Leave it out")
    assert "are remembered" in submit(served, page, "Confirm and save").text
    page = upload(served, ODD.format(13), "next.csv")
    assert "No slips" in page.text and "sheet-question" in follow(served, page, "Start afresh").text
    submit(served, get(served, "/settings"), "Forget it")
    assert "sheet-question" in upload(served, ODD.format(13), "next.csv").text


def test_several_files_are_each_checked_and_saved(served):
    sheet = "Date,Pair 1,Pair 2,Score\n{} March 2026,Aroha & Hēmi,Ben & Mere,11-7\n"
    page = post(
        served, "/add", {"file": [(io.BytesIO(sheet.format(day).encode()), f"{day}.csv") for day in (6, 13, 20)]}
    )
    page = submit(served, page, "Confirm and save")
    assert "File 2 of 3" in page.text
    submit(served, follow(served, page, "Skip to the next file"), "Confirm and save")
    assert [game.date for game in served.games()] == ["2026-03-06", "2026-03-20"]


def test_a_players_own_card_is_corrected_as_a_card(served):
    served.add("Name,Game 1\nRae,L\n")
    page = get(served, "/games/1/correct")
    assert re.search(r"selected>Own card: lost<", page.text)
    submit(served, page, "Save the correction", {"ended": "tally drawn"})
    assert [(game.kind, game.result.reason) for game in served.games()] == [("tally", "drawn")]


def test_the_apps_own_workbook_is_not_offered_as_games(season):
    link = re.search('href="([^"]+)">Download the spreadsheet', get(season, "/downloads").text)[1]
    page = post(season, "/add", {"file": (io.BytesIO(season.client.get(unescape(link)).data), "standings.xlsx")})
    assert "look like standings" in page.text and "Confirm and save" not in page.text
