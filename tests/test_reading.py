from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw

import mark1
from mark1.reading import NO_INK, SEVERAL
from tests.camera.photos import drawing, on_desk, on_white, photo, typed, writing


@pytest.fixture(scope="module")
def machine():
    deck = mark1.load_deck("letters:AEFHIKLOTX", cards=150)
    machine = mark1.Machine(deck.classes, "wide", a_units=2048)
    machine.train(machine.see(deck.pictures), deck.labels, epochs=3)
    return machine


@pytest.fixture(scope="module")
def digits():
    deck = mark1.load_deck("digits", cards=800)
    machine = mark1.Machine(deck.classes, "wide", a_units=4096, shake=0.7)
    machine.train(machine.see(deck.pictures), deck.labels, epochs=deck.epochs)
    return machine


@pytest.fixture
def saved(machine, command):
    machine.save("m.mark1")
    Image.fromarray(on_white(writing("HELLO\nA FOX TOOK"))).save("page.png")
    Image.fromarray(on_white(writing("TEA"))).save("word.png")
    return "m.mark1"


def test_a_photographed_page_is_read_with_its_spaces_and_line_breaks(machine):
    page = mark1.read(machine, photo(writing("HELLO FOX\nTAKE A LEAF", angle=5), light="hand"))
    assert page.text == "HELLO FOX\nTAKE A LEAF"
    assert [one.label for one in page.characters] == list("HELLOFOXTAKEALEAF")
    shown = machine.see([one.picture for one in page.characters])
    assert [one.confidence for one in page.characters] == machine.confidence(shown).tolist()


def test_the_page_of_the_readme_is_read_by_the_machine_that_it_trains(command):
    page = Path(__file__).parents[1] / "assets/drawings/page.jpg"
    command("train", "letters", "--out", "reader.mark1")
    assert command("read", "reader.mark1", page).out == "THE MARK I\nREADS BLOCK LETTERS\n"


def test_a_page_on_a_desk_is_read(machine):
    assert mark1.read(machine, on_desk(on_white(writing("A FOX")), "pale wood")).text == "A FOX"


@pytest.mark.parametrize("number", ["23.75", "-263", "3,75", "-0.25", "2-3", "25,300.75"])
@pytest.mark.parametrize("scene", [on_white, photo])
def test_points_commas_and_minus_signs_stay_where_they_stand(digits, number, scene):
    page = mark1.read(digits, scene(typed(number)))
    assert page.text == number
    assert [one.label for one in page.characters] == [c for c in number if c.isdigit()]


def test_a_comma_tucked_under_its_neighbour_is_kept(digits):
    assert mark1.read(digits, on_white(typed("7,5", squeeze=10))).text == "7,5"


def test_a_word_that_touches_its_underline_gets_no_one_answer(machine):
    ink = typed("TAKE")
    columns, foot = np.flatnonzero(ink.any(axis=0)), np.flatnonzero(ink.any(axis=1))[-1]
    ink[foot - 2 : foot + 4, columns[0] - 10 : columns[-1] + 10] = 1
    assert mark1.classify(machine, [on_white(ink)])[0].cause == SEVERAL


def test_dust_between_digits_is_no_point(digits):
    ink = typed("2 3")
    y, x = np.nonzero(ink)
    ink[y.max() - 3 : y.max(), int(x.mean()) : int(x.mean()) + 3] = 1
    assert mark1.read(digits, on_white(ink)).text.replace(" ", "") == "23"


@pytest.mark.parametrize("turns", range(4))
def test_a_page_is_read_the_right_way_up(digits, turns):
    picture = np.rot90(on_white(typed("27357")), turns)
    page = mark1.read(digits, picture)
    assert page.text == "27357"
    inside = sum((picture[t:b, k:r] < 128).sum() for k, t, r, b in (c.box for c in page.characters))
    assert inside == (picture < 128).sum()


@pytest.mark.parametrize("number", ["860", "111", "1171", "411"])
def test_an_upright_number_that_also_reads_upside_down_is_left_alone(digits, number):
    assert mark1.read(digits, on_white(typed(number))).text == number


def test_neighbours_that_touch_or_nearly_touch_are_parted(digits):
    assert mark1.read(digits, on_white(typed("20", squeeze=12))).text == "20"
    ten = np.maximum(writing("O   O   O", pitch=1), np.roll(writing("        I", pitch=1), -24, 1))
    assert mark1.read(digits, on_white(ten)).text.replace(" ", "") == "0010"


@pytest.mark.parametrize("number", ["2035", "7350"])
def test_slanted_neighbours_that_touch_are_parted_along_their_slant(digits, number):
    upright = Image.fromarray(typed(number, squeeze=10))
    lean = 1, 0.4, -54, 0, 1, 0
    slanted = upright.transform(upright.size, Image.Transform.AFFINE, lean, Image.BILINEAR)
    assert mark1.read(digits, on_white(np.array(slanted))).text == number


def test_a_spiral_binding_is_not_read_but_a_bold_letter_is(machine):
    ink = writing("\nHELLO FOX\nTAKE A LEAF")
    ink[160:240, 80:160] = drawing("H", (80, 80), 0.5, 0.17)
    page = Image.fromarray(on_white(ink))
    for x in range(90, 560, 70):
        ImageDraw.Draw(page).line((x, 30, x, 70, x + 20, 70, x + 20, 30), 0, 9)
    assert mark1.read(machine, page).text == "HELLO FOX\nTAKE A LEAF"


def test_every_page_of_a_tiff_is_read(machine, saved, command):
    first, second = (Image.fromarray(on_white(writing(text))) for text in ("TEA", "FOX"))
    first.save("two.tif", save_all=True, append_images=[second])
    assert mark1.read(machine, "two.tif").text == "TEA\n\nFOX"
    assert command("read", saved, "two.tif", "--plot", "seen.png").out == "TEA\n\nFOX\n"
    (found,) = command("read", saved, "two.tif", "--json").json
    assert [one["page"] for one in found["characters"]] == [1, 1, 1, 2, 2, 2]
    assert "has 2 pages" in mark1.classify(machine, ["two.tif"])[0].cause


def test_doubtful_characters_are_shown_apart_from_the_text(machine, saved, command):
    ink = writing("HE   LO")
    scribble = np.random.default_rng(0).integers((244, 100), (272, 140), (14, 2))
    odd = Image.fromarray(on_white(ink))
    ImageDraw.Draw(odd).line(scribble.ravel().tolist(), 0, 3)
    odd.save("odd.png")
    page = mark1.read(machine, "odd.png")
    assert [one.confidence < 0.5 for one in page.characters] == [False, False, True, False, False]
    assert page.marked.replace(" ", "") == f"HE[{page.characters[2].label}]LO"
    _, out, err = command("read", saved, "odd.png")
    assert out == page.text + "\n"
    assert "doubtful" in err
    assert page.marked in err


@pytest.mark.parametrize("scale", [1, 12])
def test_glyphs_that_fill_their_boxes_are_classified_in_the_tone_of_their_training(scale):
    rows = ["11111 10001 10001 10001 11111", "11111 10000 11110 10000 11111"]
    rows += ["10001 10001 11111 10001 10001", "11111 00100 00100 00100 00100"]
    cells = np.array([[[*map(int, row)] for row in glyph.split()] for glyph in rows], np.uint8)
    glyphs = 255 * cells.repeat(scale, 1).repeat(scale, 2)
    machine = mark1.Machine("OEHT")
    machine.train(machine.see(glyphs, "light"), list("OEHT"))
    assert not np.array_equal(machine.see(list(glyphs)), machine.see(glyphs, "light"))
    assert [answer.label for answer in mark1.classify(machine, list(glyphs))] == list("OEHT")


def test_a_machine_of_letters_keeps_punctuation(machine):
    assert mark1.read(machine, on_white(writing("HE-LO."))).text.replace(" ", "") == "HE-LO."


def test_a_machine_of_letters_passes_over_punched_holes_and_the_ticks_of_a_form(machine):
    page = Image.fromarray(on_white(writing("HELO", pitch=2)))
    draw = ImageDraw.Draw(page)
    draw.line((80, 152, 400, 152), 0, 2)
    for x in range(80, 401, 80):
        draw.line((x, 136, x, 152), 0, 2)
    for y in (40, 120, 200):
        draw.circle((30, y), 12, 0)
    assert mark1.read(machine, page).text == "HELO"


def test_longer_names_are_kept_apart(machine):
    renamed = machine.copy()
    renamed.rename(f"big-{name}" for name in machine.classes)
    assert mark1.read(renamed, on_white(writing("OX"))).text == "big-O big-X"


def test_an_untrained_machine_reads_question_marks():
    page = mark1.read(mark1.Machine("AB"), on_white(writing("OX")))
    assert page.text == "??"
    assert [(one.label, one.confidence) for one in page.characters] == [(None, 0)] * 2


def test_blank_paper_has_no_text(machine):
    assert mark1.read(machine, on_white(drawing(""))) == ("", [])


@pytest.mark.parametrize("text", ["IO", "OX", "HELLO", "OX\nHE", "A FOX TOOK A LEAF"])
def test_a_word_gets_no_one_answer(machine, text):
    pictures = [on_white(writing(text)), photo(writing(text), light="slope")]
    assert mark1.classify(machine, pictures) == [(None, 0, SEVERAL, False)] * 2


def test_a_word_on_a_small_clean_card_gets_no_one_answer(machine):
    card = np.maximum(
        *(drawing(g, (64, 40), 0.6, at=(x, 0.5)) for g, x in [("O", 0.25), ("X", 0.75)])
    )
    assert mark1.classify(machine, [on_white(card)])[0].cause == SEVERAL


def test_a_large_table_gets_no_one_answer(machine):
    page = on_white(writing("\n".join(["HELLOTAXI"] * 12), height=16, pitch=2))
    page[32:417:32, 32:321] = page[32:417, 32:321:32] = 0
    assert mark1.classify(machine, [page])[0].cause == SEVERAL


def face(outline):
    image = Image.new("L", (200, 200), 255)
    draw = ImageDraw.Draw(image)
    draw.circle((100, 100), 85, None, 0 if outline else 255, 5)
    draw.line((70, 55, 70, 95), 0, 6)
    draw.line((130, 55, 130, 95), 0, 6)
    draw.arc((50, 80, 150, 155), 20, 160, 0, 6)
    return image


def sun():
    image = Image.new("L", (200, 200), 255)
    draw = ImageDraw.Draw(image)
    draw.circle((100, 100), 35, None, 0, 5)
    for way in np.exp(1j * np.arange(10) * np.pi / 5):
        draw.line([(100 + far * way.real, 100 + far * way.imag) for far in (50, 90)], 0, 5)
    return image


def test_a_drawing_in_several_parts_keeps_its_answer(machine):
    wide = on_white(drawing("O", (100, 100)).repeat(4, axis=1))
    pictures = [face(True), face(False), sun(), wide, *(on_white(drawing(g)) for g in "KTi=")]
    labels = [answer.label for answer in mark1.classify(machine, pictures)]
    assert labels == machine.predict(machine.see(pictures))
    assert None not in labels


def test_a_machine_that_is_not_aimed_takes_a_row_of_marks_as_one_pattern():
    machine = mark1.Machine("AB", framing="fixed")
    assert mark1.classify(machine, [on_white(writing("HELLO"))])[0].cause != SEVERAL


def test_a_bad_file_does_not_cost_the_other_answers(machine):
    first, bad, blank = mark1.classify(machine, [on_white(drawing("E")), b"?", np.ones((9, 9))])
    assert (first.label, blank.cause, bad.unreadable) == ("E", NO_INK, True)
    assert "picture 2" in bad.cause


def test_the_command_prints_text_or_json(command, saved):
    assert command("read", saved, "page.png").out == "HELLO\nA FOX TOOK\n"
    page, word = command("read", saved, "page.png", "word.png", "--json").json
    assert (page["file"], word["text"]) == ("page.png", "TEA")
    assert [sorted(one) for one in word["characters"]] == [["box", "confidence", "label"]] * 3
    assert word["characters"][0]["box"] == pytest.approx([102, 98, 138, 142], abs=2)


def test_the_command_reads_on_past_a_bad_file(command, saved):
    status, out, err = command("read", saved, "lost.png", "word.png")
    assert (status, out) == (2, "word.png:\nTEA\n")
    assert "lost.png: there is no such file" in err


def test_the_plot_has_boxes_and_replaces_no_picture(command, saved):
    assert command("read", saved, "page.png", "word.png", "--plot", "seen.png").status == 0
    with Image.open("seen.png") as plot:
        red, _, blue = np.asarray(plot.convert("RGB"), int).T
    assert np.sum(blue - red > 100) > 2000
    assert "would overwrite" in command("read", saved, "word.png", "--plot", "word.png").err
    assert "would overwrite" in command("read", saved, "--plot", "page.png", "word.png").err
    assert command("read", saved, "word.png", "--plot", "seen.png").status == 0
