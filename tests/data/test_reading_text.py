"""However an ordinary table is saved as text, it reads as the clean file does."""

import io
import unicodedata

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from algolens import DataError, ReadOptions, read_table

CLEAN = """\
City,Income,Score,Approved
Zürich,52000,1.5,yes
Köln,1200,-2.25,no
Zürich,31000,0.75,yes
Köln,45000,3.125,no
Genève,870,3.5,no
Genève,66000,4.25,yes
"""
RIGHT = pd.DataFrame(
    {
        "City": ["Zürich", "Köln", "Zürich", "Köln", "Genève", "Genève"],
        "Income": [52000, 1200, 31000, 45000, 870, 66000],
        "Score": [1.5, -2.25, 0.75, 3.125, 3.5, 4.25],
        "Approved": ["yes", "no", "yes", "no", "no", "yes"],
    }
)
HEADER, BODY = CLEAN.split("\n", 1)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def read(content, **options):
    return read_table(io.BytesIO(content.encode() if isinstance(content, str) else content), ReadOptions(**options))


def each_cell(template, separator=","):
    return "\n".join(separator.join(map(template.format, line.split(","))) for line in CLEAN.splitlines())


def column(*cells, **options):
    table = read("x\ty\n" + "".join(f"{cell}\t{'ab'[i % 2]}\n" for i, cell in enumerate(cells)), **options)
    return table.frame["x"], " ".join(table.notes)


SAVED_AS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", " "),
    "aligned left": each_cell("{:10}", ""),
    "aligned right": each_cell("{:>10}", ""),
    "double quotes": each_cell('"{}"'),
    "single quotes": each_cell("'{}'"),
    "space before quotes": each_cell('"{}"', ", "),
    "padded cells": each_cell(" {}\t", ";"),
    "decimal commas": EUROPEAN,
    "thousands points": EUROPEAN.replace("000;", ".000;").replace("1200", "1.200"),
    "thousands spaces": EUROPEAN.replace("000;", "\u00a0000;"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators below the header": f"{HEADER}\n" + BODY.replace("\n", ",\n"),
    "separator rows": CLEAN + ",,,\n,,,\n\n",
    "excel hint": "sep=;\n" + EUROPEAN,
    "code fence": f"```csv\n{CLEAN}```",
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")},
}
SAVED_AS["markdown"] = "".join(
    f"| {line.replace(',', ' | ')} |\n" for line in [HEADER, "---,--:,--:,---", *BODY.splitlines()]
)
SURROUNDED = {
    "Loans of 2024": f"Loans of 2024\n\n{CLEAN}",
    "Exported": f"Exported,2024-05-01\nRows,6\n{CLEAN}",
    "Who": f"Who,,Result,\n{CLEAN}",
    "# made up": f"# made up, for a test\n# second comment\n{CLEAN}",
    "CHF": f"{HEADER}\n,CHF,points,\n{BODY}",
    "units": f"{HEADER}\n,-,-,\n{BODY}",
    "Total": f"{CLEAN}Total,196070,10.875,\n",
    "196070": f"{CLEAN},196070,10.875,\n",
    "Source": f"{CLEAN}\nSource: our own survey\n",
    "header comes again": CLEAN.replace("Genève,870", f"{HEADER}\nGenève,870"),
    "row 4": CLEAN.replace("Zürich,31000", "\nZürich,31000"),
    "lined up with tabs": CLEAN.replace(",", "\t").replace("Köln\t", "Köln\t\t"),
    "A survey": "A survey of six loans in three towns\n\n" + each_cell("{:10}", ""),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_the_way_of_saving_makes_no_difference(way):
    assert_frame_equal(read(SAVED_AS[way]).frame, RIGHT)


@pytest.mark.parametrize("mention", SURROUNDED)
def test_what_is_not_data_is_skipped_with_a_note(mention):
    table = read(SURROUNDED[mention])
    assert_frame_equal(table.frame, RIGHT)
    assert mention in " ".join(table.notes)


def test_a_clean_file_needs_no_note_and_says_how_it_was_read():
    table = read(EUROPEAN.encode("utf-16"))
    assert table.notes == []
    assert (table.reading.encoding, table.reading.separator, table.reading.decimal) == ("utf-16", ";", ",")


def test_paths_and_text_files_are_read(tmp_path):
    path = tmp_path / "loans.xlsx"
    path.write_text(CLEAN, "utf-8")
    for source in (path, str(path), io.StringIO(CLEAN)):
        assert_frame_equal(read_table(source).frame, RIGHT)
    with pytest.raises(DataError, match="cannot be opened"):
        read_table(tmp_path / "absent.csv")


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("gbk", "年龄 类别 青年 同意 老年 拒绝"),
        ("cp1251", "Возраст Решение молодой одобрено пожилой отказано"),
        ("cp932", "年齢 結果 わかもの 承認する ろうじん お断り"),
        ("cp949", "나이 결과 청년 승인 노년 거절"),
    ],
)
def test_windows_encodings(encoding, words):
    lines = np.reshape(words.split(), (3, 2))[[0, 1, 2, 1, 2, 1]]
    frame = read("\n".join(map(",".join, lines)).encode(encoding)).frame
    assert [list(frame), *frame.to_numpy().tolist()] == lines.tolist()


@pytest.mark.parametrize(
    ("text", "names", "n_rows"),
    [
        (BODY, ["Column 1", "Column 2", "Column 3", "Column 4"], 6),
        ("sun,no\nsun,yes\nrain,no\nrain,yes\n", ["Column 1", "Column 2"], 4),
        ("sky,play\nsun,no\nsun,yes\nrain,no\nrain,yes\n", ["sky", "play"], 4),
        ("0,1,2\n5.1,3.5,0\n4.9,3.1,1\n4.7,3.2,1\n", ["0", "1", "2"], 3),
        ("0,1,2\n1,0,2\n2,2,1\n0,1,1\n", ["Column 1", "Column 2", "Column 3"], 4),
        ("land,2019,2020\nPeru,5,7\nChad,6,3\nMali,2,2\n", ["land", "2019", "2020"], 3),
        ("1,,,a\n2,3,4,b\n5,6,7,a\n8,9,1,b\n", ["Column 1", "Column 2", "Column 3", "Column 4"], 4),
        ("a,,,d\n1,2,3,4\n5,6,7,9\n", ["a", "Column 2", "Column 3", "d"], 2),
        ("a,a,a (2),\n1,2,3,4\n5,6,7,9\n", ["a", "a (3)", "a (2)", "Column 4"], 2),
        ('"x" "y"\n"1" 0.5 "a"\n"2" 0.7 "b"\n"3" 0.1 "a"\n', ["Column 1", "x", "y"], 3),
        ("x,y\n1,a\n", ["x", "y"], 1),
        ("3,3,1\n4,3,1\n1,1,-1\n", ["Column 1", "Column 2", "Column 3"], 3),
        ("age  tears    lenses\n21   reduced  no lenses\n35   normal   soft\n48   normal   no lenses\n", None, 3),
    ],
)
def test_header(text, names, n_rows):
    frame = read(text).frame
    assert (list(frame), len(frame)) == (names or ["age", "tears", "lenses"], n_rows)


def test_rows_that_only_resemble_totals_are_data():
    assert len(read("a,b,y\n0,0,0\n0,1,0\n1,0,0\n1,1,1\n").frame) == 4
    assert len(read("grade,hours,pass\ngood,5,yes\npoor,1,no\ngood,4,yes\naverage,3,no\n").frame) == 4


@pytest.mark.parametrize("name", ["Subtotal,", "{} Total,", "{},total"])
@pytest.mark.parametrize(("separator", "decimal"), [(",", "."), (";", ",")])
def test_subtotals_are_skipped(name, separator, decimal):
    north, south = (
        ["North,a,1.5,10,yes", "North,b,2.125,20,no"],
        ["South,a,4,30,no", "South,b,1,5,yes", "South,c,2,1,no"],
    )
    lines = [*north, name.format("North") + ",3.625,,", *south, name.format("South") + ",7,,", "Grand Total,,10.625,,"]

    def table(rows):
        return read("\n".join(["region,shop,sales,staff,won", *rows]).replace(",", separator).replace(".", decimal))

    assert table(lines).frame.equals(table(north + south).frame)
    assert "rows 4, 8 and 9: subtotals" in " ".join(table(lines).notes)


def test_a_label_called_total_is_data_unless_its_rows_add_up():
    rows = "kind,cost,y\npart,1,a\npart,2,b\ntotal loss,3,a\npart,5,b\npart,1,a\ntotal loss,9,b\npart,2,a\n"
    assert len(read(rows).frame) == 7


@pytest.mark.parametrize("unit", [" mm", "kg", " °C", " km/h", " m²", "岁"])
def test_a_unit_in_every_cell_is_taken_off(unit):
    values, notes = column(*(f"{n / 4}{unit}" for n in range(-3, 12)), "?")
    assert values.dropna().tolist() == [n / 4 for n in range(-3, 12)]
    assert unit.strip() in notes
    assert column(f"2{unit}", f"3{unit}", types=(("x", "number"),))[0].tolist() == [2, 3]


def test_mixed_units_are_not_taken_for_one():
    cells = [*(f"{n} kg" for n in range(20)), "500 g"]
    assert column(*cells)[0].tolist() == cells


def test_blanks_and_labels():
    values, _ = column("1.5", "", "?", "NA", "nan", "#DIV/0!", "#N/A", "-", "2")
    assert values.isna().tolist() == [False, *[True] * 7, False]
    labels, _ = column("None", "unknown", "?", "-", "+", "None")
    assert labels.fillna("blank").tolist() == ["None", "unknown", "blank", "-", "+", "None"]


@pytest.mark.parametrize(
    ("cells", "right"),
    [
        (["1,234.5", "12", "1,000,000"], [1234.5, 12, 1e6]),
        (["1,5", "2.5", "3"], [1.5, 2.5, 3]),
        (["−2", "(3.5)", "4-", "５", "1e3", ".5", "+1"], [-2, -3.5, -4, 5, 1000, 0.5, 1]),
        (["$1,200.50", "-$3", "$7"], [1200.5, -3, 7]),
        (["12%", "7.5 %", "1%"], [12, 7.5, 1]),
        (["1e300", "1", "-1e300"], [1e300, 1, -1e300]),
        (["9007199254740993", "1", "2"], [9007199254740993, 1, 2]),
    ],
)
def test_numbers_as_people_write_them(cells, right):
    assert column(*cells)[0].tolist() == right


def test_whole_numbers_stay_whole():
    assert column("1.0", "2.0", "7")[0].dtype == "int64"
    assert column("1", "", "7")[0].dtype == "Int64"


def test_an_ambiguous_comma_is_pointed_out_and_can_be_chosen():
    values, notes = column("1,234", "5,678", "9,000")
    assert values.tolist() == [1234, 5678, 9000]
    assert "“1,234” is read as 1234" in notes
    values, notes = column("1,234", "5,678", "9,000", decimal=",")
    assert (values.tolist(), notes) == ([1.234, 5.678, 9], "")


def test_a_few_bad_cells_become_blanks_and_are_named():
    values, notes = column("1.5", "2.5", "about 3", "4.5", "5.5", "inf")
    assert values.dropna().tolist() == [1.5, 2.5, 4.5, 5.5]
    assert "“about 3” in row 4" in notes
    assert "“inf” in row 7" in notes


def test_a_scale_with_an_open_end_is_a_category():
    assert set(column(*"012" * 30, "3+")[0]) == {"0", "1", "2", "3+"}


def test_mixed_currencies_are_not_added_up():
    assert column("$1", "€2", "$3")[0].dtype == "str"


def test_labels_merge_into_their_commonest_spelling():
    labels, notes = column("YES", "yes", "yes", "ｎｏ", "no", "no")
    assert labels.tolist() == ["yes"] * 3 + ["no"] * 3
    assert "“YES” as “yes”" in notes


def test_a_blank_column_is_dropped_with_a_note():
    table = read("a,b,c\n1,,x\n2,?,y\n")
    assert list(table.frame) == ["a", "c"]
    assert "“b”" in table.notes[0]


def test_short_rows_are_padded_and_a_rare_long_one_is_set_aside():
    table = read("a,b,c\n" + "1,2,x\n" * 150 + "3,4\n5,6,7,y\n1,2,y\n")
    assert table.frame.shape == (152, 3)
    assert "row 153" in table.notes[0]
    assert "row 152" in table.notes[1]


def test_options_overrule_what_is_worked_out():
    assert len(read(CLEAN, header=False).frame) == 7
    assert list(read(BODY, header=True).frame) == ["Zürich", "52000", "1.5", "yes"]
    assert read(CLEAN.encode("cp1252"), encoding="cp1251").frame["City"][1] == "Kцln"
    assert list(read("a:b\n1:x\n2:y\n", separator=":").frame) == ["a", "b"]
    assert column("01", "02", "10", types=(("x", "category"),))[0].tolist() == ["01", "02", "10"]
    assert column("1", "a", "b", "c", types=(("x", "number"),))[0].count() == 1


def test_a_file_to_score_may_be_one_cell_or_have_blank_columns():
    types = (("Children", "category"), ("Income", "number"))
    assert read("Children\n2\n", to_score=True, types=types).frame.to_dict("list") == {"Children": ["2"]}
    frame = read("Income,Children\n,2\n", to_score=True, types=types).frame
    assert frame.isna().to_numpy().tolist() == [[True, False]]
    assert frame["Income"].dtype.kind in "if"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        (" \n\n", "empty"),
        (",,\n,,\n", "blank"),
        (HEADER, "no rows"),
        ("x\n1\n2\n3\n", "one column"),
        ('[{"a": 1, "b": 2}]', "JSON"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "binary"),
        (CLEAN.replace("Köln,1200", "Köln, Bonn,1200"), "more cells than that in row 3"),
        (CLEAN.replace("-2.25,no", '-2.25,"no'), "Row 3 opens a quote"),
        ("a b c\n1 2 x\n3 4 y\n5 6\n7 8 x\n", "fewer cells than that in row 4"),
    ],
)
def test_a_refusal_names_its_cause(content, cause):
    with pytest.raises(DataError, match=cause):
        read(content)


def test_a_guessed_code_page_comes_with_a_word_to_check():
    assert "If “Zürich” looks wrong" in read(CLEAN.encode("cp1252")).notes[0]


def test_a_wrong_encoding_is_named():
    with pytest.raises(DataError, match="not valid UTF-8"):
        read(CLEAN.encode("cp1252"), encoding="utf-8")


def test_the_limits_are_named():
    with pytest.raises(DataError, match="100 MB"):
        read(bytes(100 * 2**20 + 1))
    with pytest.raises(DataError, match="1,000,000 rows"):
        read("x,y\n" + "1,a\n2,b\n" * 500_000 + "3,a\n")
    with pytest.raises(DataError, match="2,000 columns"):
        read((",".join("1" * 2500) + "\n") * 2)


def test_a_million_empty_rows_below_the_table_do_not_count():
    assert_frame_equal(read(CLEAN + ",,,\n" * 1_048_000).frame, RIGHT)


def test_the_most_rows_are_accepted():
    assert read("x,y\n" + "1,a\n2,b\n" * 500_000).frame.shape == (1_000_000, 2)


@pytest.mark.parametrize("gap", [" ", "   "])
def test_decimal_commas_between_spaces_are_not_separators(gap):
    table = read("1,5 2,5 a\n3,5 4,25 b\n2,1 0,5 a\n".replace(" ", gap))
    assert table.frame.iloc[1].tolist() == [3.5, 4.25, "b"]
    assert "commas as decimal marks" in table.notes[0]


def test_a_comma_in_the_header_outweighs_what_look_like_decimal_commas():
    assert read("lot,net weight\n1,5 kg\n2,7 kg\n").frame["net weight"].tolist() == ["5 kg", "7 kg"]


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1252", ["café crème", "København", "£5", "m²", "naïve", "España", "Größe"]),
        ("cp1250", ["Łódź", "město", "Košice"]),
        ("cp1254", ["İstanbul", "hayır"]),
        ("cp1251", ["Пол"]),
    ],
)
def test_one_word_is_enough_for_the_commonest_code_pages(encoding, words):
    assert [read(f"name,n,y\n{word},1,a\nabc,2,b\n".encode(encoding)).frame.iat[0, 0] for word in words] == words


def test_the_largest_float_is_a_blank_with_a_note():
    values, notes = column("1e300", "-1.7976931348623157e308", "2.5")
    assert values.isna().tolist() == [False, True, False]
    assert "beyond ±1e+305 in row 3" in notes
