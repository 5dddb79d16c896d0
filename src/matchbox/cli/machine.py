"""`matchbox doctor`'s checks of the machine: where training would run, and room on the disk."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from matchbox.cli.findings import DEVICE, DISK, REINSTALL, Finding

LEAST_BYTES = 100 * 10**6
"""With less, a night's checkpoints could fill the disk, and then no move can be stored."""
COMFORTABLE_BYTES = 2 * 10**9
"""A worker's cache alone grows to 1 GiB."""
_PCI_DEVICES = Path("/sys/bus/pci/devices")
_NVIDIA_VENDOR, _DISPLAY_CLASS = "0x10de", "0x03"
_DRIVER_SECONDS = 20


def check_device(trains_here: bool) -> Finding:
    try:
        from matchbox.training.device import best_device, cuda_build

        device, cuda = best_device(), cuda_build()
        text = f"DQN trains on {device}."
    except (ImportError, OSError, RuntimeError) as error:
        return DEVICE.fault(f"torch does not load: {str(error).partition('\n')[0]}", REINSTALL)
    if not trains_here:
        return DEVICE.ok("torch loads. Training is left to other machines.")
    if device.is_gpu:
        return DEVICE.ok(text)
    if card := _card_with_driver():
        if cuda is None:
            return DEVICE.fault(
                f"This machine has {card}, but torch is the CPU-only build.",
                "Run `pip uninstall torch`, and then the command for your CUDA version from "
                "https://pytorch.org/get-started/locally/",
            )
        if (shown := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
            text = f"CUDA_VISIBLE_DEVICES={shown} may be hiding {card} from torch. {text}"
            return DEVICE.warning(text, "Unset it to train on the card.")
        return DEVICE.fault(
            f"This machine has {card}, but torch's CUDA {cuda} cannot use it.",
            f"Update NVIDIA's driver until nvidia-smi shows CUDA {cuda} or later, and reboot.",
        )
    if _has_nvidia_hardware():
        return DEVICE.warning(
            f"There is an NVIDIA card, but its driver does not answer. {text}",
            "Install NVIDIA's driver and reboot. A container must also be given the GPU.",
        )
    return DEVICE.ok(text)


def _card_with_driver() -> str | None:
    query = "nvidia-smi", "--query-gpu=name", "--format=csv,noheader"
    try:
        names = subprocess.run(
            query, capture_output=True, text=True, check=True, timeout=_DRIVER_SECONDS
        ).stdout
    except OSError, subprocess.SubprocessError:
        return None
    return names.strip().partition("\n")[0] or None


def _has_nvidia_hardware() -> bool:
    return any(
        vendor.read_text().strip() == _NVIDIA_VENDOR
        and vendor.with_name("class").read_text().startswith(_DISPLAY_CLASS)
        for vendor in _PCI_DEVICES.glob("*/vendor")
    )


def check_disk(data_dir: Path, database: Path | None) -> Iterator[Finding]:
    needs = {data_dir: COMFORTABLE_BYTES}
    if database:
        # A migration first copies the database, beside itself.
        size = database.stat().st_size if os.access(database, os.F_OK) else 0
        needs[database.absolute().parent] = COMFORTABLE_BYTES + size
    for folder, wanted in needs.items():
        yield _check_folder(folder, wanted)
    for copy in sorted(database.parent.glob(f"{database.name}.schema-*.bak") if database else ()):
        text = f"{copy} is from before a migration. Erasing a member does not reach it."
        yield DISK.warning(text, "Delete it once the new release has proved itself.")


def _check_folder(folder: Path, wanted: int) -> Finding:
    nearest = next(path for path in (folder, *folder.parents) if os.access(path, os.F_OK))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        fix = f"Make {nearest} a folder that they own, or choose another place in the settings."
        return DISK.fault(f"This user cannot write in {folder}.", fix)
    free = shutil.disk_usage(nearest).free
    text = f"{folder} has {free / 1e9:,.2f} GB free."
    if free >= wanted:
        return DISK.ok(text)
    fix = (
        f"Make room for {wanted / 1e9:,.1f} GB. With the bot and its worker stopped, cache/ and "
        "worker/ in the data folder can be deleted."
    )
    return DISK.fault(text, fix) if free < LEAST_BYTES else DISK.warning(text, fix)
