import json
import random

import pytest

from pybridge.cli.main import main

QUESTIONS = {
    "constant": "--n 3 --heads 0 --degree 1",
    "parity": "--n 9 --heads 2 --degree 2",
    "nearest": "--n 8 --heads 2 --degree 1",
    "polynomial": "--n 4 --heads 1 --degree 2 --polynomial --target table:0110101100011110",
    "searched": "--n 4 --heads 1 --degree 1 --target table:0110101100011110",
}


@pytest.fixture(scope="module")
def layers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("constructed")
    paths = {name: str(folder / f"{name}.json") for name in QUESTIONS}
    for name, words in QUESTIONS.items():
        assert main(["construct", *words.split(), "-o", paths[name]]) == 0
    return list(paths.values())


def outcomes(capsys, command, layers):
    capsys.readouterr()
    main([command, "--json", *layers])
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_verify_accepts_what_is_written(capsys, layers):
    assert [fields["verdict"] for fields in outcomes(capsys, "verify", layers)] == ["proved"] * len(layers)


def test_certify_finds_the_promised_errors(capsys, layers):
    found = [(fields["verdict"], fields["wrong_count"]) for fields in outcomes(capsys, "certify", layers)]
    assert found == [("refuted", 4), ("proved", 0), ("refuted", 16), ("proved", 0), ("proved", 0)]


@pytest.mark.parametrize(
    ("words", "code", "cause"),
    [
        ("--n 5 --heads 0 --degree 1 --target majority", 1, "the layer is constant"),
        ("--n 3 --heads 1 --degree 1 --polynomial --target table:01100000", 1, "hp ≥ 2; here hp = 1"),
        (
            f"--n 8 --heads 2 --degree 1 --target table:{''.join(random.Random(0).choices('01', k=256))}",
            3,
            "the bounds do not meet",
        ),
        ("--n 300 --heads 1 --degree 150", 2, "no file can hold it"),
    ],
    ids=["constant", "impossible", "open", "limit"],
)
def test_with_no_layer_to_offer_it_says_why(capsys, tmp_path, words, code, cause):
    assert main(["construct", *words.split(), "-o", str(tmp_path / "layer.json"), "--json"]) == code
    printed = capsys.readouterr()
    assert cause in printed.err and json.loads(printed.out)["file"] is None
    assert not list(tmp_path.iterdir())
