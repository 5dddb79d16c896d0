"""Where DQN trains, and in what precision."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

_REHEARSALS = 3


class Device(NamedTuple):
    torch_device: torch.device
    mixed: bool
    """bfloat16 has float32's range, so the loss needs no scaling."""

    @property
    def is_gpu(self) -> bool:
        return self.torch_device.type == "cuda"

    def autocast(self) -> torch.autocast:
        """With no cache of cast weights, which a recording would go on reading."""
        kind = self.torch_device.type
        return torch.autocast(kind, torch.bfloat16, enabled=self.mixed, cache_enabled=False)

    def routine(self, step: Callable[[], Tensor], chance: torch.Generator) -> Callable[[], Tensor]:
        """`step`, made cheap to repeat. Its shapes must be fixed, and its changes made in place."""
        return _Recording(step, chance) if self.is_gpu else step

    def __str__(self) -> str:
        name = torch.cuda.get_device_name(self.torch_device) if self.is_gpu else "the CPU"
        return f"{name}, in {'bfloat16' if self.mixed else 'float32'}"


class _Recording:
    """A CUDA graph. Launching small kernels one by one takes far longer than running them."""

    def __init__(self, step: Callable[[], Tensor], chance: torch.Generator) -> None:
        self._step, self._calls = step, 0
        self._graph, self._stream = torch.cuda.CUDAGraph(), torch.cuda.Stream()  # type: ignore[no-untyped-call]
        self._chance = chance

    def __call__(self) -> Tensor:
        self._calls += 1
        if self._calls <= _REHEARSALS:
            return self._rehearse()
        if self._calls == _REHEARSALS + 1:
            self._graph.register_generator_state(self._chance)
            with torch.cuda.graph(self._graph, stream=self._stream):
                self._result = self._step()
        self._graph.replay()
        return self._result

    def _rehearse(self) -> Tensor:
        """So that whatever is set up on first use stays out of the recording."""
        torch.cuda.synchronize()
        with torch.cuda.stream(self._stream):
            result = self._step()
        torch.cuda.synchronize()
        return result


def best_device() -> Device:
    """Emulated bfloat16 is slower than float32, so it is used only where it is native."""
    # Batches this small gain little from threads, and one thread makes a run repeatable.
    torch.set_num_threads(1)
    if torch.cuda.is_available():
        return Device(torch.device("cuda"), torch.cuda.is_bf16_supported(including_emulation=False))
    torch.set_flush_denormal(True)
    return Device(torch.device("cpu"), torch.cpu._is_avx512_bf16_supported())
