#include "writers/netcdf_zarr/hdf5_values.h"

#include "readers/hdf5/attributes.h"
#include "readers/hdf5/datasets.h"

namespace packscope::netcdf_zarr {
namespace {

using hdf5::checked;
using hdf5::Handle;

// Whether its bytes are those of NumPy's number of that size, in either order.
bool isUsualNumber(hid_t type) {
  const size_t bytes = H5Tget_size(type);
  if (H5Tget_precision(type) != 8 * bytes || H5Tget_order(type) == H5T_ORDER_VAX) return false;
  return H5Tget_class(type) != H5T_FLOAT || H5Tget_ebias(type) == (bytes == 2   ? 15U
                                                                   : bytes == 4 ? 127U
                                                                                : 1023U);
}

// h5py writes complex numbers as a pair.
bool isComplex(hid_t type) {
  if (!hdf5::typeNameOf(type).starts_with("complex") || H5Tget_member_index(type, "i") != 1) return false;
  const Handle real(H5Tget_member_type(type, 0));
  const size_t half = H5Tget_size(real);
  return isUsualNumber(real) && H5Tget_order(real) == H5T_ORDER_LE &&
         H5Tequal(real, Handle(H5Tget_member_type(type, 1))) > 0 && H5Tget_member_offset(type, 1) == half &&
         H5Tget_size(type) == 2 * half;
}

ValueType numberType(char kind, hid_t type) {
  const size_t bytes = H5Tget_size(type);
  if (typeOfKind(kind, bytes) == untyped || !isUsualNumber(type))
    throw Error("Zarr cannot hold its unusual kind of numbers, of {} bits", H5Tget_precision(type));
  return {kind, bytes};
}

Attribute attributeOfHdf5(hid_t attribute) {
  const Handle type(H5Aget_type(attribute));
  const Handle space(H5Aget_space(attribute));
  const ValueType valueType = valueTypeOfHdf5(type);
  if (valueType.kind == 'c') throw Error("Zarr's attributes cannot hold complex numbers");
  const size_t count = checked(H5Sget_simple_extent_npoints(space));
  if (count == 0) return {valueType, {0}};
  if (valueType.isText()) {
    std::vector<char*> texts(count);
    checked(H5Aread(attribute, type, static_cast<void*>(texts.data())));
    return {valueType, hdf5::sidesOf(space), takeTexts(texts)};
  }
  std::string bytes(count * valueType.bytes, '\0');
  checked(H5Aread(attribute, type, bytes.data()));
  makeLittleEndian(type, {reinterpret_cast<uint8_t*>(bytes.data()), bytes.size()});
  return attributeOf(valueType, hdf5::sidesOf(space), bytes);
}

}  // namespace

ValueType valueTypeOfHdf5(hid_t type) {
  switch (H5Tget_class(type)) {
    case H5T_INTEGER: return numberType(H5Tget_sign(type) == H5T_SGN_NONE ? 'u' : 'i', type);
    case H5T_BITFIELD: return numberType('u', type);
    case H5T_FLOAT: return numberType('f', type);
    case H5T_STRING: return H5Tis_variable_str(type) > 0 ? ValueType() : ValueType{'S', H5Tget_size(type)};
    case H5T_ENUM:
      if (hdf5::typeNameOf(type) == "bool") return {'b', 1};
      throw Error("Zarr cannot hold the names of its enumeration");
    case H5T_COMPOUND:
      if (isComplex(type)) return {'c', H5Tget_size(type)};
      throw Error("Zarr cannot hold its compound type");
    case H5T_REFERENCE: throw Error("Zarr cannot hold references");
    case H5T_VLEN: throw Error("Zarr cannot hold sequences of varying length");
    case H5T_ARRAY: throw Error("Zarr cannot hold elements that are arrays");
    default: throw Error("Zarr cannot hold its opaque or unknown type");
  }
}

Attributes attributesOfHdf5(hid_t object) {
  Attributes attributes;
  for (const std::string& name : hdf5::attributeNamesOf(object)) {
    if (name == "DIMENSION_LIST" || name == "REFERENCE_LIST") continue;
    attributes[name] = about("attribute", name, [&] {
      if (validUtf8(name) != name) throw Error("its name is not UTF-8");
      return attributeOfHdf5(Handle(H5Aopen(object, name.c_str(), H5P_DEFAULT)));
    });
  }
  if (H5Oget_comment(object, nullptr, 0) > 0) throw Error("Zarr cannot hold its comment");
  return attributes;
}

void makeLittleEndian(hid_t type, std::span<uint8_t> elements) {
  if (H5Tget_class(type) != H5T_STRING && H5Tget_order(type) == H5T_ORDER_BE)
    swapWords(elements, H5Tget_size(type));
}

std::vector<std::string> takeTexts(const std::vector<char*>& texts) {
  std::vector<std::string> taken;
  for (char* text : texts) {
    taken.emplace_back(text ? text : "");
    H5free_memory(text);
  }
  return taken;
}

}  // namespace packscope::netcdf_zarr
