#include "readers/hdf5/attributes.h"

#include <cstring>
#include <map>

namespace packscope::hdf5 {
namespace {

JsonHeader valuesOf(hid_t attribute) {
  const Handle type(H5Aget_type(attribute));
  const hssize_t count = H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute)));
  JsonHeader values = JsonHeader::array();
  constexpr hssize_t mostValues = 1024;  // Longer ones are data of their own.
  if (count <= 0 || count > mostValues) return values;
  const H5T_class_t kind = H5Tget_class(type);
  if (kind == H5T_INTEGER || kind == H5T_FLOAT) {
    std::vector<double> numbers(count);
    if (H5Aread(attribute, H5T_NATIVE_DOUBLE, numbers.data()) >= 0) values = numbers;
  } else if (H5Tis_variable_str(type) > 0) {
    std::vector<char*> texts(count);
    if (H5Aread(attribute, type, static_cast<void*>(texts.data())) < 0) return values;
    for (char* text : texts) {
      values.push_back(text ? text : "");
      H5free_memory(text);
    }
  } else if (kind == H5T_STRING) {
    const size_t length = H5Tget_size(type);
    std::string texts(count * length, '\0');
    if (H5Aread(attribute, type, texts.data()) < 0) return values;
    for (size_t i = 0; i < texts.size(); i += length)
      values.push_back(texts.substr(i, strnlen(&texts[i], length)));
  }
  return values;
}

}  // namespace

std::vector<std::string> attributeNamesOf(hid_t object) {
  std::multimap<H5O_msg_crt_idx_t, std::string> ordered;
  const auto note = [](hid_t /*object*/, const char* name, const H5A_info_t* info, void* all) {
    static_cast<decltype(ordered)*>(all)->emplace(info->corder_valid ? info->corder : 0, name);
    return herr_t{0};
  };
  checked(H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, note, &ordered));
  std::vector<std::string> names;
  for (auto& [order, name] : ordered) names.push_back(std::move(name));
  return names;
}

JsonHeader attributesOf(hid_t object) {
  std::vector<std::string> names;
  const auto note = [](hid_t /*object*/, const char* name, const H5A_info_t* /*info*/, void* list) {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return herr_t{0};
  };
  // An attribute of a type that the library cannot open does not spoil the data.
  H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, note, &names);
  JsonHeader attributes = JsonHeader::object();
  for (const std::string& name : names) {
    if (const hid_t attribute = H5Aopen(object, name.c_str(), H5P_DEFAULT); attribute >= 0)
      attributes[name] = valuesOf(Handle(attribute));
  }
  return attributes;
}

std::vector<uint64_t> scalesOf(hid_t dataset, size_t rank) {
  const hid_t opened =
      H5Aexists(dataset, "DIMENSION_LIST") > 0 ? H5Aopen(dataset, "DIMENSION_LIST", H5P_DEFAULT) : -1;
  if (opened < 0) return {};
  const Handle attribute(opened);
  std::vector<hvl_t> lists(rank);
  if (H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute))) != std::ssize(lists) ||
      H5Aread(attribute, Handle(H5Tvlen_create(H5T_STD_REF_OBJ)), lists.data()) < 0)
    return {};
  std::vector<uint64_t> addresses;
  for (const hvl_t& list : lists) {
    addresses.push_back(list.len > 0 ? *static_cast<const hobj_ref_t*>(list.p) : 0);
    H5free_memory(list.p);
  }
  return addresses;
}

}  // namespace packscope::hdf5
