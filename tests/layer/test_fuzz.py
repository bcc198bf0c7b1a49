"""The fuzzers' properties, on their seeds and on seeded mutations of those."""

from random import Random

import pytest

from fuzz.properties import check_formula, check_layer
from tests.layer.samples import ROOT


@pytest.mark.parametrize(("subject", "check"), [("layer", check_layer), ("formula", check_formula)])
def test_a_mutated_seed_is_refused_cleanly_or_round_trips(subject, check):
    random = Random(7)
    outcomes = set()
    for path in sorted((ROOT / "fuzz" / "seeds" / subject).iterdir()):
        seed = path.read_bytes()
        check(seed)
        for _ in range(200):
            cut, source = random.randrange(len(seed)), random.randrange(len(seed))
            patch = seed[source : source + random.randrange(4)]
            outcomes.add(check(seed[:cut] + patch + seed[cut + random.randrange(3) :]))
    assert outcomes == {True, False}
