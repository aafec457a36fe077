"""A linear layer in 8-bit integers, which takes about half the time on x86 processors."""

import warnings

import torch

AVAILABLE = torch.backends.quantized.engine in ("x86", "fbgemm")
# Weights get 7 bits, since processors without VNNI add pairs of products in 16 bits.
MOST_WEIGHT = 63
MOST_INPUT = 127


class Int8Linear(torch.nn.Module):  # type: ignore[misc]
    """Each token is scaled by itself and the sums are exact, so its batch has no effect on it."""

    def __init__(self, linear: torch.nn.Linear, usual: torch.Tensor) -> None:
        """`usual` has the largest value seen at each input."""
        super().__init__()
        weight = linear.weight.detach()
        # A few inputs are far larger than the rest, and would use up the 8 bits. The weights take
        # over a part of their size (SmoothQuant; Xiao et al., 2023).
        shift = (usual.clamp(min=usual.median()) / weight.abs().amax(0).clamp(min=1e-5)).sqrt()
        shift = shift.clamp(min=1e-5)
        weight, self.shrink = weight * shift, 1 / shift
        scales = weight.abs().amax(1).clamp(min=1e-12).double() / MOST_WEIGHT
        zeros = torch.zeros(len(scales), dtype=torch.long)
        with warnings.catch_warnings(action="ignore"):  # Deprecated; pyproject.toml caps torch.
            whole = torch.quantize_per_channel(weight, scales, zeros, 0, torch.qint8)
        self.packed = torch.ops.quantized.linear_prepack(whole, None)
        self.offset = (
            torch.zeros(len(scales)) if linear.bias is None else linear.bias.detach().clone()
        )

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        inputs = inputs * self.shrink
        # This is quicker than abs(), which would copy the inputs.
        high, low = inputs.amax(-1, keepdim=True), inputs.amin(-1, keepdim=True)
        scale = torch.maximum(high, -low).clamp_(min=1e-12)
        product = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32(
            inputs.div_(scale), 1 / MOST_INPUT, MOST_INPUT + 1, self.packed
        )
        return product.mul_(scale).add_(self.offset)
