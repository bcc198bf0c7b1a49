import pytest

from pybridge.cli.main import main
from pybridge.layer.generate import generate_layer
from pybridge.layer.reader import read_layer

SHAPE = ["--seed", "4", "--count", "3", "--n", "2", "--heads", "1", "--dim", "2", "--degree", "1"]


def test_it_writes_the_series_in_order(tmp_path, capsys):
    assert main(["generate", *SHAPE, "--exact", "--out", str(tmp_path / "new")]) == 0
    assert "3 layers" in capsys.readouterr().out
    assert [read_layer(path) for path in sorted((tmp_path / "new").iterdir())] == [
        generate_layer(seed=4, n=2, heads=1, dim=2, degree=1, exact=True, index=index) for index in range(3)
    ]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--count 0", "count:"),
        ("--n 0", "n:"),
        ("--n 1000000", "limit"),
        ("--heads -1", "heads:"),
        ("--dim 0", "dim:"),
        ("--degree -1", "degree:"),
        ("--n 1024 --heads 64 --dim 1024", "MB"),
    ],
)
def test_bad_arguments_are_refused_before_anything_is_written(tmp_path, capsys, flags, cause):
    assert main(["generate", *SHAPE, *flags.split(), "--out", str(tmp_path / "new")]) == 2
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_file_in_place_of_the_folder(tmp_path, capsys):
    (tmp_path / "taken").touch()
    assert main(["generate", *SHAPE, "--out", str(tmp_path / "taken")]) == 2
    assert "cannot be written" in capsys.readouterr().err
