"""What `apply` makes of HDF5 and NetCDF files, as h5py, netCDF4 and xarray see it."""
import os
import resource
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import h5py
import hdf5plugin
import netCDF4
import numpy
import xarray

FIELD = (numpy.sin(numpy.arange(12 * 60 * 70).reshape(12, 60, 70) / 50) * 20 + 280).astype("float32")
NOISE = numpy.random.default_rng(1).integers(0, 256, (4, 5000), "uint8")
DEFLATE = ("-c", "shuffle+zlib:4")


def comparable(value, file):
    """With the name of what each reference leads to."""
    if isinstance(value, h5py.Reference):
        if not value:
            return None
        return file[value].name, isinstance(value, h5py.RegionReference) and file[value][value].tobytes()
    if isinstance(value, (numpy.ndarray, numpy.void)) and value.dtype.hasobject:
        return [comparable(part, file) for part in (value.flat if isinstance(value, numpy.ndarray) else value)]
    return value.tobytes() if isinstance(value, (numpy.ndarray, numpy.generic)) else value


def values_of(holder, read, file):
    datatype = holder.get_type()
    form = holder.shape, holder.dtype, holder.dtype.metadata, datatype.committed() and h5py.Datatype(datatype).name
    if holder.shape is None or 0 in holder.shape:
        return form
    if holder.dtype.hasobject:
        values, datatype = numpy.zeros(holder.shape, holder.dtype), h5py.h5t.py_create(holder.dtype)
    else:
        values = numpy.zeros(holder.shape, f"V{datatype.get_size()}")
    read(values, datatype)
    return form, comparable(values, file)


def hdf5_contents(path):
    """All that has to arrive, in its order."""
    found, seen = [], {}

    def visit(member, name):
        if seen.setdefault(member.id, name) != name:
            return found.append((name, "is", seen[member.id]))
        found.append((name, type(member), member.id.get_create_plist().get_attr_creation_order()))
        for key in member.attrs:
            attribute = member.attrs.get_id(key)
            found.append((name, key, values_of(attribute, attribute.read, file)))
        if isinstance(member, h5py.Dataset):
            values = values_of(member.id, lambda *into: member.id.read(h5py.h5s.ALL, h5py.h5s.ALL, *into), file)
            found.append((name, member.maxshape, member.fletcher32, values))
        for key in member if isinstance(member, h5py.Group) else ():
            key = key if isinstance(key, bytes) else key.encode()
            link = member.id.links.get_info(key)
            if link.type == h5py.h5l.TYPE_HARD:
                visit(member[key], name + b"/" + key)
            else:
                found.append((name, key, link.cset, member.id.links.get_val(key)))

    with h5py.File(path) as file, open(path, "rb") as raw:
        visit(file["/"], b"")
        return found + [raw.read(file.userblock_size)]


def netcdf_contents(path):
    def attributes(holder):
        return [(name, repr(holder.getncattr(name))) for name in holder.ncattrs()]

    def contents(group):
        return (attributes(group), [(name, len(side), side.isunlimited()) for name, side in group.dimensions.items()],
                [(name, str(variable.dtype), variable.dimensions, attributes(variable), comparable(variable[...], None))
                 for name, variable in group.variables.items()],
                [(name, contents(inner)) for name, inner in group.groups.items()])

    with netCDF4.Dataset(path) as file:
        file.set_auto_maskandscale(False)
        return contents(file)


def filters_of(dataset):
    creation = dataset.id.get_create_plist()
    return [creation.get_filter(i)[0] for i in range(creation.get_nfilters())]


class Applying(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        self.input = self.folder / "in"
        self.runs = 0

    def run_apply(self, *options, **settings):
        self.runs += 1
        output = self.folder / f"out{self.runs}"
        command = ["packscope-cli", "apply", self.input, "-o", output, *options]
        return output, subprocess.run(command, capture_output=True, text=True, **settings)

    def applied(self, *options):
        output, result = self.run_apply(*options)
        self.assertEqual(result.returncode, 0, result.stderr)
        return output

    def assert_refused(self, words, **settings):
        _, result = self.run_apply(*DEFLATE, **settings)
        self.assertEqual(result.returncode, 1, result.stderr)
        self.assertRegex(result.stderr, words)
        self.assertEqual(list(self.folder.iterdir()), [self.input])


class Hdf5(Applying):
    def assert_arrives(self, *options):
        output = self.applied(*options)
        self.assertEqual(hdf5_contents(output), hdf5_contents(self.input))
        file = h5py.File(output)
        self.addCleanup(file.close)
        return file

    def write_everything(self, **settings):
        with h5py.File(self.input, "w", userblock_size=512, **settings) as file:
            file["z type"] = numpy.dtype([("a", ">i2"), ("b", "<f8"), ("c", "S3")])
            file["z type"].attrs["about"] = "records"
            group = file.create_group("grüppe", track_order=True)
            for name in "zyxwvutsrqp":
                group.attrs[name] = group[name] = ord(name)
            field = group.create_dataset("field", data=FIELD, maxshape=(None, 60, 70), fillvalue=-1, fletcher32=True)
            field.attrs.update(empty=h5py.Empty("f4"), none=numpy.zeros(0), texts=["a", "", "é"], flag=True)
            file["time"] = numpy.arange(12.0)
            file["time"].make_scale("time")
            field.dims[0].attach_scale(file["time"])
            field.dims[1].label = "y"
            file.create_dataset("records", (900,), file["z type"])[:] = numpy.array([(1, 2.5, b"abc")], file["z type"].dtype)
            file["big-endian"] = FIELD.astype(">f8")
            file["complex"] = FIELD.astype(">c8")
            file["scalar"], file["nothing"] = 1.5, h5py.Empty("i4")
            file.create_dataset("colours", data=NOISE % 2, dtype=h5py.enum_dtype({"red": 0, "blue": 1}))
            file.create_dataset("vectors", (840,), "(3,20)f4", chunks=(100,), compression="gzip")[:] = FIELD.reshape(-1, 3, 20)
            file.create_dataset("texts", data=["é" * n for n in range(3000)], chunks=(70,), compression="gzip")
            file.create_dataset("ragged", (3,), h5py.vlen_dtype("i2"))[1] = [1, 2, 3]
            file.create_dataset("references", (3,), h5py.ref_dtype)[:2] = [file["z type"].ref, group.ref]
            file.create_dataset("regions", (2,), h5py.regionref_dtype)[0] = field.regionref[1:3, 5, ::2]
            fields = [("n", "i1"), ("s", h5py.string_dtype()), ("to", h5py.ref_dtype)]
            file["labelled"] = numpy.array([(7, "first", field.ref)], fields)
            file.attrs["favourite"] = field.ref
            file["again"], group["up"] = field, file["/"]
            file["soft"], file["dangling"] = h5py.SoftLink("/time"), h5py.SoftLink("/no")
            file["outside"] = h5py.ExternalLink("other.h5", "/data")
        with open(self.input, "r+b") as raw:
            raw.write(b"a user block")

    def test_everything_arrives_in_the_oldest_format_that_holds_it(self):
        for version, superblock in ("earliest", 0), ("latest", 2):
            self.write_everything(libver=version)
            file = self.assert_arrives(*DEFLATE)
            self.assertEqual(file.id.get_create_plist().get_version()[0], superblock)
            self.assertEqual((filters_of(file["again"]), file["again"].fillvalue), ([2, 1, 3], -1))
            self.assertEqual(filters_of(file["big-endian"]), [2, 1])

    def test_an_attribute_beyond_64_kib_arrives(self):
        with h5py.File(self.input, "w", libver="earliest") as file:
            file.create_dataset("field", data=FIELD, track_order=True).attrs["long"] = FIELD
        self.assert_arrives(*DEFLATE)

    def test_what_was_never_written_stays_so_and_growth_brings_fill_values(self):
        with h5py.File(self.input, "w") as file:
            sparse = file.create_dataset("sparse", (1000, 1001), ">i4", chunks=(100, 100), maxshape=(None, None), fillvalue=7)
            sparse[900:, 950:] = 1
            file.create_dataset("unwritten", (1000, 1000), "f4")
            file.create_dataset("texts", (1000,), h5py.string_dtype(), chunks=(10,))[995] = "last"
        file = self.assert_arrives(*DEFLATE, "--chunk", "100x100")
        self.assertEqual([file[name].id.get_num_chunks() for name in ("sparse", "texts")], [2, 1])
        self.assertEqual(file["unwritten"].id.get_storage_size(), 0)
        output = file.filename
        file.close()
        with h5py.File(output, "r+") as grown:
            grown["sparse"].resize((1000, 1050))
            self.assertEqual(set(grown["sparse"][:, 1001:].flat), {7})

    def test_the_real_plug_ins_read_what_is_written_for_them(self):
        with h5py.File(self.input, "w") as file:
            file["field"] = FIELD
            file.create_dataset("noise", data=NOISE, fletcher32=True)
        for spec, number in ("zstd:3", 32015), ("lz4", 32004), ("bzip2:5", 307), ("lzf", 32000), ("blosc", 32001):
            with self.subTest(spec):
                output = self.applied("-c", spec, "--with-filters")
                with h5py.File(output) as file:
                    self.assertEqual((filters_of(file["field"]), filters_of(file["noise"])), ([number], [number, 3]))
                if h5py.h5z.filter_avail(number):
                    self.assertEqual(hdf5_contents(output), hdf5_contents(self.input))

    def test_a_plug_in_of_the_input_stays_only_when_it_is_allowed(self):
        with h5py.File(self.input, "w") as file:
            file["field"] = FIELD
            file.create_dataset("small", data=numpy.zeros(100), **hdf5plugin.BZip2())
            file.create_dataset("small noise", data=NOISE[0, :500], compression="lzf")  # Stored without its filter.
            file.create_dataset("texts", data=["a"] * 500, compression="lzf")
        file = self.assert_arrives(*DEFLATE)
        self.assertEqual([filters_of(member) for member in file.values()], [[2, 1]] * 4)
        file = self.assert_arrives(*DEFLATE, "--with-filters")
        self.assertEqual((filters_of(file["small"]), filters_of(file["small noise"])), ([307], [32000]))

    def test_shapes_that_objects_share_arrive(self):
        unshared = self.folder / "unshared"
        if not shutil.which("h5repack"):
            self.skipTest("h5repack is not installed")
        with h5py.File(unshared, "w") as file:
            for name in "abc":
                file.create_dataset(name, data=FIELD[0, :9], compression="gzip", fillvalue=3).attrs["pair"] = [1, 2]
        subprocess.run(["h5repack", "--ssize=1:dspace", "--ssize=1:pline", "--ssize=1:fill", unshared, self.input], check=True,
                       env={**os.environ, "LD_PRELOAD": ""})  # With ASan's library it never ends.
        self.assert_arrives(*DEFLATE)

    def test_floats_with_fields_of_their_own_are_not_rounded(self):
        odd = h5py.h5t.IEEE_F32LE.copy()
        odd.set_fields(26, 20, 6, 7, 13)
        odd.set_offset(7)
        odd.set_precision(20)
        odd.set_size(4)
        odd.set_ebias(31)
        with h5py.File(self.input, "w") as file:
            file["field"] = FIELD
            h5py.h5d.create(file.id, b"odd", odd, h5py.h5s.create_simple(FIELD.shape))
            file["odd"][:] = FIELD
        with h5py.File(self.applied(*DEFLATE, "--error", "1%")) as new, h5py.File(self.input) as old:
            self.assertEqual([numpy.array_equal(new[name], old[name]) for name in old], [False, True])

    def test_a_reference_to_what_was_deleted_leads_nowhere(self):
        with h5py.File(self.input, "w", libver="latest") as file:
            file["field"], file["gone"] = FIELD, 1
            file.attrs["stale"] = file["gone"].ref
            del file["gone"]
        with h5py.File(self.applied(*DEFLATE)) as file:
            self.assertFalse(file.attrs["stale"])

    def test_the_fill_value_of_matlabs_cells_leads_to_the_same_dataset(self):
        with h5py.File(self.input, "w") as file:
            file["field"], file["void"] = FIELD, 0
            address = h5py.h5o.get_info(file["void"].id).addr
            file.create_dataset("cells", (3,), "<u8", fillvalue=address)
        # h5py gives references no fill value, so the message of its type is changed from an integer's.
        integer, reference = bytes.fromhex("1000000008000000 00004000"), bytes.fromhex("1700000008000000 00000000")
        self.input.write_bytes(self.input.read_bytes().replace(integer, reference))
        with h5py.File(self.applied(*DEFLATE)) as file:
            self.assertEqual([file[cell].name for cell in file["cells"]], ["/void"] * 3)

    def test_what_cannot_be_carried_is_refused_by_name(self):
        def virtual(file):
            layout = h5py.VirtualLayout((4,), "f4")
            layout[:] = h5py.VirtualSource("other.h5", "data", (4,))
            file.create_virtual_dataset("odd", layout)

        def external(file):
            file.create_dataset("odd", (4,), "f4", external=[("other.raw", 0, 16)])

        def unknown_filter(file):
            odd = file.create_dataset("odd", (4,), "u1", compression=40000, allow_unknown_filter=True)
            odd.id.write_direct_chunk((0,), b"1234")

        for add, cause in (virtual, "virtual"), (external, "other files"), (unknown_filter, "filter 40000"):
            with h5py.File(self.input, "w") as file:
                file["field"] = FIELD
                add(file)
            self.assert_refused(f"'odd'.*{cause}")

    def test_an_output_that_does_not_fit_is_named_as_the_cause(self):
        with h5py.File(self.input, "w") as file:
            file["field"], file["noise"] = FIELD, NOISE
            file.attrs["long"] = NOISE
        size = self.applied(*DEFLATE).stat().st_size
        (self.folder / "out1").unlink()
        for limit in size // 100, size // 2, size - 1:
            self.assert_refused("File too large", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))


class NetCdf(Applying):
    def write(self, kind):
        with netCDF4.Dataset(self.input, "w", format=kind) as file:
            file.title, file.numbers = "Tëst", numpy.arange(3, dtype="i2")
            for name, length in ("time", None), ("y", 60), ("x", 70), ("letters", 4), ("unused", 3):
                file.createDimension(name, length)
            file.createVariable("t", "f4", ("time", "y", "x"), fill_value=-999)[:] = FIELD
            file.createVariable("packed", "i2", ("time", "y", "x"))[:10] = FIELD[:10]
            file["packed"].scale_factor = 0.5
            file.createVariable("time", "f8", ("time",))[:] = numpy.arange(12)
            file["time"].units = "days since 2000-01-01"
            file.createVariable("x", "f4", ("x",))[:] = numpy.arange(70)
            file.createVariable("unused", "f8", ("y", "x"))[:] = FIELD[0]  # Named like a dimension that it lacks.
            file.createVariable("names", "S1", ("y", "letters"))[:] = b"a"
            file.createVariable("crs", "i4")[...] = 4326
            if kind == "NETCDF4":
                group = file.createGroup("inner")
                group.createVariable("checked", "u8", ("y", "x"), fletcher32=True, zlib=True)[:] = FIELD[1]
                group.createVariable("texts", str, ("letters",), fill_value="none")[1] = "é"
                group.createVariable("sky", group.createEnumType("u1", "cloud", dict(clear=0, fog=255)), ("y", "x"))[0] = 0
                group.createVariable("ragged", group.createVLType("i4", "list"), ("letters",))[2] = numpy.arange(5, dtype="i4")

    def test_each_kind_becomes_netcdf_4_with_all_that_it_had(self):
        for kind in "NETCDF3_CLASSIC", "NETCDF3_64BIT_OFFSET", "NETCDF3_64BIT_DATA", "NETCDF4_CLASSIC", "NETCDF4":
            with self.subTest(kind):
                self.write(kind)
                output = self.applied(*DEFLATE, "--chunk", "5x25x30")
                self.assertEqual(netcdf_contents(output), netcdf_contents(self.input))
                with xarray.open_dataset(output, drop_variables="unused") as new:
                    with xarray.open_dataset(self.input, drop_variables="unused") as old:
                        xarray.testing.assert_identical(new, old)
                    encoding = [new.t.encoding[key] for key in ("chunksizes", "complevel", "shuffle")]
                    self.assertEqual(encoding, [(5, 25, 30), 4, True])
                with netCDF4.Dataset(output, "a") as file:
                    self.assertEqual(file.data_model, kind if kind == "NETCDF4_CLASSIC" else "NETCDF4")
                    file["t"][20] = 1
                    for name in "t", "packed", "time":
                        self.assertTrue(file[name][12:20].mask.all(), name)

    def test_bounds_are_recorded_and_add_up(self):
        self.write("NETCDF3_CLASSIC")
        for total in 0.25, 0.5:
            self.applied(*DEFLATE, "--error", "0.25").replace(self.input)
            with netCDF4.Dataset(self.input) as file:
                self.assertEqual(file["t"].packscope_error_bound, total)
                self.assertTrue(0 < abs(file["t"][:] - FIELD).max() <= total)
                self.assertNotIn("packscope_error_bound", file["x"].ncattrs() + file["packed"].ncattrs())

    def test_a_fill_value_of_another_type_stays_as_it_is(self):
        self.write("NETCDF3_CLASSIC")
        with netCDF4.Dataset(self.input, "a") as file:
            file["packed"].odd_filler = numpy.nan
        self.input.write_bytes(self.input.read_bytes().replace(b"odd_filler", b"_FillValue"))
        self.assertEqual(netcdf_contents(self.applied(*DEFLATE)), netcdf_contents(self.input))

    def test_an_attribute_that_netcdf_4_keeps_for_itself_is_refused_by_name(self):
        self.write("NETCDF3_CLASSIC")
        with netCDF4.Dataset(self.input, "a") as file:
            file["t"].DIMENSION_LIST = "time y x"
        self.assert_refused("'t'.*'DIMENSION_LIST'")


if __name__ == "__main__":
    unittest.main()
