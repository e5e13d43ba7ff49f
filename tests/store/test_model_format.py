import numpy as np
import safetensors.numpy

from partwise.store.model_format import decode_arrays


def test_arrays_are_read_as_safetensors_wrote_them_and_start_on_cache_lines():
    kinds = ("?", "u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f4")
    arrays = {kind: np.arange(-3, 12).astype(kind).reshape(3, 5) for kind in kinds}
    arrays["empty"] = np.zeros((0, 3), np.float32)
    read = decode_arrays(np.frombuffer(safetensors.numpy.save(arrays), np.uint8))
    assert read.keys() == arrays.keys()
    for name, array in arrays.items():
        np.testing.assert_array_equal(read[name], array, strict=True)
        assert read[name].ctypes.data % 64 == 0
