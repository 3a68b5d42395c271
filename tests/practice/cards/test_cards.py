"""The recall cards, their glossary and their Anki file."""

import csv

import pytest

import helpers as h
from docs.generate_glossary import GLOSSARY_PATH, render_glossary
from helpers.practice.lessons import LESSONS


def test_cards_are_distinct_and_link_to_existing_sections():
    cards = h.list_cards()
    assert len({card.question for card in cards}) == len(cards) >= 140
    assert {card.kind for card in cards} == {"define", "compare", "weigh"}
    for card in cards:
        assert card.section.heading in LESSONS[card.section.lesson].sections, card.question


def test_list_cards_selects_one_lesson():
    cards = h.list_cards(6)
    assert {card.section.lesson for card in cards} == {"06"}
    assert cards._repr_html_().count("<summary>") == len(cards)


def test_glossary_is_current():
    assert GLOSSARY_PATH.read_text(encoding="utf-8") == render_glossary()


def test_export_cards_writes_headers_and_three_fields(tmp_path):
    path = tmp_path / "cards.txt"
    h.export_cards(path)
    lines = path.read_text(encoding="utf-8").splitlines()
    headers = dict(line[1:].split(":") for line in lines if line.startswith("#"))
    assert (headers["separator"], headers["html"], headers["tags column"]) == ("Tab", "false", "3")
    rows = list(csv.reader(lines[len(headers) :], delimiter="\t"))
    for (front, back, tag), card in zip(rows, h.list_cards(), strict=True):
        assert front == card.question and back.startswith(card.answer) and " " not in tag


def test_export_cards_never_replaces_other_content(tmp_path):
    path = tmp_path / "cards.txt"
    path.write_text("Mine.", encoding="utf-8")
    with pytest.raises(h.InputError, match="would be lost"):
        h.export_cards(path)
