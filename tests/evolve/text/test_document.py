import pytest

from engine.errors import InputError
from evolve.text.document import parse_yaml


@pytest.mark.parametrize(
    ("text", "cure"),
    [
        ("{size:9, komi:6.5}", "add a space after a colon, as in size: 9"),
        ("{size: 9, komi=6.5}", "as in komi: 6.5"),
        ("[0,5, 1,25]", "'0,5' has a decimal"),
        ("[1, -2,5]", "'-2,5' has a decimal"),
        ("[1,000]", "'1,000' has a decimal"),
        ("[5, 1,000,000]", "'1,000,000' has a decimal"),
        ("[prog, --rate, 0,1]", "'0,1' has a decimal"),
        ("[prog, --layers=64,32]", "would be split at its commas. Put it in quotes"),
        ("[prog, --layers, 64,32,16]", "would be split"),
        (r'"nets\best.nnue"', "use single quotes or forward slashes"),
        ("12e45678", "If it is text, put it in quotes"),
    ],
)
def test_what_yaml_would_misread_is_refused(text, cure):
    with pytest.raises(InputError, match=f"job, line 2: key.*{cure}"):
        parse_yaml(f"\nkey: {text}", "job")


@pytest.mark.parametrize(
    ("text", "data"),
    [
        ("[1,2,3]", [1, 2, 3]),
        ("[0,5]", [0, 5]),
        ("[prog,-j,4,8]", ["prog", "-j", 4, 8]),
        ("[=, <<]", ["=", "<<"]),
        ("[&a 1, &a 2, *a]", [1, 2, 2]),
        ("---\n[1]\n---\n", [1]),
        ("[[1,2], [3,4]]", [[1, 2], [3, 4]]),
        ("[1,2,\n 3,4]", [1, 2, 3, 4]),
        ("[1,2,3, 4,5,6]", [1, 2, 3, 4, 5, 6]),
        ("[0.5,1.5, 2]", [0.5, 1.5, 2]),
        ('{"a":1, "b:c", d:e: 2}', {"a": 1, "b:c": None, "d:e": 2}),
    ],
)
@pytest.mark.filterwarnings("error")
def test_compact_yaml_keeps_its_meaning(text, data):
    assert parse_yaml(text, "job").data == data


def test_a_second_document_is_named():
    with pytest.raises(InputError, match="line 3: a second document begins here"):
        parse_yaml("a: 1\n---\nb: 2", "job")
