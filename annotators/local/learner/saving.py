"""A model as bytes: MessagePack with plain arrays, and never a pickle or code.

A later version opens an earlier model as long as hashes and the numbers' names keep their meaning,
and new fields have defaults. A network reads only the numbers that it names.
"""

import zlib
from typing import Any, Literal

import msgspec
import numpy as np
from scipy.sparse import csr_array

from annotators.core.errors import UserError
from annotators.local.learner.model import Model

FORMAT = 1
_OPENING = b"PTA model "


class _Array(msgspec.Struct, array_like=True):
    kind: Literal["<f4", "<f8", "<i4", "<i8", "<u8"]
    shape: list[int]
    data: bytes


def to_bytes(model: Model) -> bytes:
    packed = msgspec.msgpack.encode(model, enc_hook=_encode)
    return b"%s%d\n%s" % (_OPENING, FORMAT, zlib.compress(packed, 1))


def from_bytes(data: bytes) -> Model:
    head, _, body = data.partition(b"\n")
    number = head.removeprefix(_OPENING)
    if not head.startswith(_OPENING) or not number.isdigit() or len(number) > 6:
        raise UserError("This is not a model that PTA has saved. Choose another file.")
    if int(number) > FORMAT:
        raise UserError("This model was saved by a newer version of PTA. Upgrade PTA to use it.")
    try:
        # zlib's checksum notices changed or missing bytes.
        return msgspec.msgpack.decode(zlib.decompress(body), type=Model, dec_hook=_decode)
    except (zlib.error, msgspec.DecodeError) as error:
        raise UserError("This model is damaged. Save or download it again.") from error


def _encode(value: Any) -> Any:
    if isinstance(value, csr_array):
        return value.shape, value.data, value.indices, value.indptr
    little = value.astype(value.dtype.newbyteorder("<"), copy=False)
    return _Array(little.dtype.str, list(value.shape), little.tobytes())


def _decode(kind: type, value: Any) -> Any:
    if kind is csr_array:
        shape, *parts = value
        matrix = csr_array(tuple(_decode(np.ndarray, part) for part in parts), tuple(shape))
        # SciPy uses the indices without checking them, so damaged ones could crash it.
        matrix.check_format()
        return matrix
    array = msgspec.convert(value, _Array)
    return np.frombuffer(array.data, array.kind).reshape(array.shape).copy()
