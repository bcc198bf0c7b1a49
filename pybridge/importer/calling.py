"""How a module is called: the encoding of its input, and which of its outputs is the logit."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import torch

from pybridge.errors import InvalidInput

_LAYOUTS = ("[batch, n]", "[batch, n, 1]", "[n, batch]", "[n, batch, 1]", "[n]")
_USUAL_NAMES = ("logits", "logit", "output", "out", "prediction", "pred")
_SHAPES = "[batch], [batch, 1], [batch, 2], or one of these for each position"
_EXTRA_TOKENS = ". If the module adds tokens of its own, say which position to read"


def one_line(error: BaseException) -> str:
    return f"{type(error).__name__}: {next(iter(str(error).strip().splitlines()), '')}"


@dataclass(frozen=True)
class Convention:
    encoding: str
    layout: str
    output: str | None = None
    position: int | None = None

    @property
    def batched(self) -> bool:
        return "batch" in self.layout

    def arrange(self, entries: torch.Tensor) -> torch.Tensor:
        """From [batch, n] to the module's layout."""
        entries = entries.T if self.layout.startswith("[n, batch") else entries
        entries = entries if self.batched else entries[0]
        return (entries[..., None] if self.layout.endswith("1]") else entries).contiguous().clone()

    def encode(self, bits: torch.Tensor) -> torch.Tensor:
        bits = self.arrange(bits)
        if self.encoding == "one-hot":
            return torch.stack([1 - bits, bits], dim=-1).double()
        return {"long": bits, "float": bits.double(), "signs": 2 * bits.double() - 1}[self.encoding]

    def tensor(self, result: Any, batch: int, n: int) -> torch.Tensor:
        """The output tensor among what the module returned."""
        if isinstance(result, torch.Tensor):
            return result
        if dataclasses.is_dataclass(result) or (
            hasattr(result, "__dict__") and not isinstance(result, Mapping)
        ):
            result = vars(result)
        items = dict(result) if isinstance(result, Mapping) else {}
        if isinstance(result, tuple | list):
            items = dict(zip(getattr(result, "_fields", ()), result, strict=False)) | dict(enumerate(result))
        tensors = {str(key): value for key, value in items.items() if isinstance(value, torch.Tensor)}
        if not tensors:
            raise InvalidInput(f"forward returns {type(result).__name__}, which holds no tensor")
        if self.output is not None:
            if self.output not in tensors:
                raise InvalidInput(f"forward returns no output {self.output!r}: it has {', '.join(tensors)}")
            return tensors[self.output]
        names = [name for name in _USUAL_NAMES if name in tensors] + list(tensors)
        fitting = [name for name in names if self._arranged(tensors[name], batch, n) is not None]
        return tensors[(fitting or names)[0]]

    def _arranged(self, tensor: torch.Tensor, batch: int, n: int) -> torch.Tensor | None:
        """An output as [batch, positions, classes]."""
        sizes = [size for size in tensor.shape if size != 1]
        tensor = tensor.reshape(sizes)
        if not self.batched:
            tensor = tensor[None]
        elif sizes[1:2] == [batch] and sizes[0] != batch:
            tensor = tensor.transpose(0, 1)
        if tensor.shape[:1] != (batch,):
            return None
        rest = tuple(tensor.shape[1:])
        if rest == () or (rest == (2,) and self.position is None):
            return tensor.reshape(batch, 1, -1)
        if (rest[0] == n or self.position is not None) and rest[1:] in ((), (2,)):
            return tensor.reshape(batch, rest[0], -1)
        return None

    def select(self, tensor: torch.Tensor, batch: int, n: int) -> torch.Tensor:
        """[batch, 1] for one logit, or [batch, 2] for two classes."""
        arranged = self._arranged(tensor, batch, n)
        if arranged is None:
            hint = _EXTRA_TOKENS if n + 1 in tensor.shape else ""
            shape = [
                "batch" if (dim, size) == (0, batch) else str(size) for dim, size in enumerate(tensor.shape)
            ]
            raise InvalidInput(
                f"forward returns the shape [{', '.join(shape)}], but must return {_SHAPES}{hint}"
            )
        position, count = -1 if self.position is None else self.position, arranged.shape[1]
        if not -count <= position < count:
            raise InvalidInput(f"the output has {count} positions, so none has the index {position}")
        return arranged[:, position]

    def run(self, module: torch.nn.Module, bits: torch.Tensor) -> torch.Tensor:
        if not self.batched and len(bits) > 1:
            return torch.cat([self.run(module, row[None]) for row in bits])
        batch, n = bits.shape
        return self.select(self.tensor(module(self.encode(bits)), batch, n), batch, n)

    def batch_size(self, n: int) -> int:
        """A size that no other dimension of the input or output can be mistaken for."""
        return 1 if not self.batched else 3 if n > 3 else 7


def _is_plausible(module: torch.nn.Module, convention: Convention, n: int) -> bool:
    """With a wrong n, an unusual layout may run by an accident of broadcasting. It then mixes the
    examples of a batch, or ignores all bits but the last."""
    generator = torch.Generator().manual_seed(0)
    bits = torch.randint(2, (convention.batch_size(n), n), generator=generator)
    others, earlier = 1 - bits, 1 - bits
    others[0], earlier[:, -1] = bits[0], bits[:, -1]
    plain, among_others = convention.run(module, bits), convention.run(module, others)
    ones = torch.cat([torch.ones_like(bits[:, :-1]), bits[:, -1:]], dim=1)
    changes = any(not torch.equal(plain, convention.run(module, variant)) for variant in (earlier, ones))
    return torch.allclose(plain[0], among_others[0]) and (changes or n == 1)


def find_convention(
    module: torch.nn.Module, n: int, encoding: str | None, output: str | None, position: int | None
) -> Convention:
    """The first way of calling the module that runs and gives an output for each example."""
    failures: list[BaseException] = []
    for layout in _LAYOUTS:
        for candidate in [encoding] if encoding else ["long", "float", "one-hot"]:
            convention = Convention(candidate, layout, output, position)
            bits = torch.arange(convention.batch_size(n) * n).reshape(-1, n) // 2 % 2
            try:
                convention.run(module, bits)
                if layout == _LAYOUTS[0] or _is_plausible(module, convention, n):
                    return convention
            except (Exception, SystemExit) as error:
                failures.append(error)
    for failure in failures[: 1 if encoding else 3]:
        if isinstance(failure, InvalidInput):
            raise failure
    causes = dict.fromkeys(one_line(failure) for failure in failures[: 1 if encoding else 2])
    raise InvalidInput(
        f"forward fails on inputs of n = {n} bits. Is that the length that the module was built for? "
        f"It raised {'; and on floats, '.join(causes)}"
    ) from failures[0]
