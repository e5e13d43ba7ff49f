import numpy as np
import safetensors.numpy

from partwise.store.model_arrays import decode_arrays, encode_arrays
from partwise.store.model_files import ModelFiles


def test_arrays_are_safetensors_and_are_read_in_place_with_their_rows_aligned(tmp_path):
    kinds = ("?", "u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f4")
    arrays = {kind: np.arange(-3, 12).astype(kind).reshape(3, 5).T for kind in kinds}
    arrays |= {"empty": np.zeros((0, 3), "f4"), "wide": np.ones((3, 32), "u2")}
    files = ModelFiles(str(tmp_path))
    files.write("arrays", encode_arrays(arrays))
    read = decode_arrays(files.read_large("arrays"))
    for found in (read, safetensors.numpy.load_file(tmp_path / "arrays")):
        assert found.keys() == arrays.keys()
        for name, array in arrays.items():
            np.testing.assert_array_equal(found[name], array, strict=True)
    assert all(array.flags.aligned and array.flags.writeable for array in read.values())
    assert read["wide"].ctypes.data % 64 == 0
