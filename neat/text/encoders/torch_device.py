"""The one choice of where torch computes, and in what precision."""

from contextlib import AbstractContextManager
from functools import cache

import torch


@cache
def best_device() -> torch.device:
    """A GPU where there is one, otherwise the processor."""
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def mixed_precision() -> AbstractContextManager[object]:
    """Compute in bfloat16 where the hardware does so natively. Emulated, it is far slower."""
    return torch.autocast(best_device().type, torch.bfloat16, enabled=_has_bfloat16())


@cache
def _has_bfloat16() -> bool:
    if best_device().type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return best_device().type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
