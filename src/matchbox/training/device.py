"""Where DQN trains, and in what precision."""

from typing import NamedTuple

import torch


class Device(NamedTuple):
    torch_device: torch.device
    mixed: bool
    """bfloat16 has float32's range, so the loss needs no scaling."""

    def autocast(self) -> torch.autocast:
        """With no cache, which could hand a training pass weights cast with no gradient."""
        kind = self.torch_device.type
        return torch.autocast(kind, torch.bfloat16, enabled=self.mixed, cache_enabled=False)

    @property
    def is_gpu(self) -> bool:
        return self.torch_device.type == "cuda"

    @property
    def name(self) -> str:
        return torch.cuda.get_device_name(self.torch_device) if self.is_gpu else "the CPU"

    def __str__(self) -> str:
        return f"{self.name}, in {'bfloat16' if self.mixed else 'float32'}"


def best_device() -> Device:
    """Emulated bfloat16 is slower than float32, so it is used only where it is native."""
    # Batches this small gain little from threads, and one thread makes a run repeatable.
    torch.set_num_threads(1)
    if torch.cuda.is_available():
        return Device(torch.device("cuda"), torch.cuda.is_bf16_supported(including_emulation=False))
    torch.set_flush_denormal(True)
    return Device(torch.device("cpu"), torch.cpu._is_avx512_bf16_supported())


def cuda_build() -> str | None:
    """The CUDA version that this torch was built for. The CPU build has none."""
    return torch.version.cuda
