"""`python -m pybridge` is the `pybridge` command."""

from pybridge.cli.main import run

if __name__ == "__main__":
    run()
