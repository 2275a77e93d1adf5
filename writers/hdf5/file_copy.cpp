#include "writers/hdf5/file_copy.h"

#include "readers/hdf5/attributes.h"
#include "readers/hdf5/chunks.h"
#include "readers/hdf5/datasets.h"
#include "writers/hdf5/properties.h"
#include "writers/hdf5/values.h"

namespace packscope::hdf5 {
namespace {

void recordBound(hid_t old, hid_t made, double bound) {
  if (H5Aexists(old, errorBoundAttribute) > 0) {
    const Handle attribute(H5Aopen(old, errorBoundAttribute, H5P_DEFAULT));
    double before = 0;
    if (H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute))) != 1 ||
        H5Aread(attribute, H5T_NATIVE_DOUBLE, &before) < 0)
      throw Error("its attribute '{}' is not one number", errorBoundAttribute);
    bound += before;
  }
  const Handle attribute(written(H5Acreate2(made, errorBoundAttribute, H5T_IEEE_F64LE,
                                            Handle(H5Screate(H5S_SCALAR)), H5P_DEFAULT, H5P_DEFAULT)));
  written(H5Awrite(attribute, H5T_NATIVE_DOUBLE, &bound));
}

void copyComment(hid_t old, hid_t made) {
  const ssize_t length = checked(H5Oget_comment(old, nullptr, 0));
  if (length == 0) return;
  std::string comment(length + 1, '\0');
  checked(H5Oget_comment(old, comment.data(), comment.size()));
  written(H5Oset_comment(made, comment.c_str()));
}

// A soft link, or one to another file. Neither is followed.
void copyPointingLink(hid_t old, hid_t made, const Link& link, hid_t creation) {
  const char* name = link.name.c_str();
  std::string value(link.valueBytes, '\0');
  checked(H5Lget_val(old, name, value.data(), value.size(), H5P_DEFAULT));
  if (link.type == H5L_TYPE_SOFT) {
    written(H5Lcreate_soft(value.c_str(), made, name, creation, H5P_DEFAULT));
    return;
  }
  const char* file = nullptr;
  const char* object = nullptr;
  checked(H5Lunpack_elink_val(value.data(), value.size(), nullptr, &file, &object));
  written(H5Lcreate_external(file, object, made, name, creation, H5P_DEFAULT));
}

}  // namespace

FileCopy::FileCopy(hid_t old, const Survey& survey, const std::filesystem::path& path,
                   std::vector<ArrayLayout> layouts, bool withFilters, Source& source)
    : source_(source),
      withFilters_(withFilters),
      file_(path, old, survey.oldestFormat),
      relinker_{old, file_} {
  for (ArrayLayout& layout : layouts) {
    const auto address = survey.addresses.find(layout.name);
    if (address == survey.addresses.end()) throw Error("it has no array '{}' to compress", layout.name);
    awaitedAt_[address->second] = awaited_.size();
    awaited_.push_back({std::move(layout)});
  }
  const Handle oldRoot(H5Gopen2(old, "/", H5P_DEFAULT));
  const Handle root(written(H5Gopen2(file_, "/", H5P_DEFAULT)));
  copyDetails(oldRoot, root, "/");
  copyLinks(oldRoot, root, "");
  for (const auto& work : later_) work();
  later_.clear();
  unnamed_.clear();
  checkWrites();
}

void FileCopy::put(size_t layout, const Dimensions& position, std::span<const uint8_t> packed) {
  constexpr size_t mostOpen = 64;
  const Awaited& array = awaited_.at(layout);
  if (!open_.contains(layout)) {
    if (open_.size() == mostOpen) open_.clear();
    checkWrites();
    open_.emplace(layout, objectAt(file_, array.address));
  }
  const std::span<const uint8_t> bytes = array.framing->framed(packed, buffer_);
  written(H5Dwrite_chunk(open_.at(layout), H5P_DEFAULT, 0, startOfChunk(array.layout.chunk, position).data(),
                         bytes.size(), bytes.data()));
}

void FileCopy::close() {
  open_.clear();
  file_.close(source_);
}

void FileCopy::copyLinks(hid_t old, hid_t made, const std::string& prefix) {
  std::vector<Link> links = linksOf(old, false, source_);
  std::ranges::stable_sort(links, {}, &Link::creationOrder);
  for (const Link& link : links) copyLink(old, made, link, prefix + link.name);
}

void FileCopy::copyLink(hid_t old, hid_t made, const Link& link, const std::string& path) {
  source_.keepAlive();
  const Handle creation(H5Pcreate(H5P_LINK_CREATE));
  written(H5Pset_char_encoding(creation, link.characterSet));
  if (link.type != H5L_TYPE_HARD)
    return about("link", path, [&] { copyPointingLink(old, made, link, creation); });
  const auto name = [&](hid_t copy) {
    written(H5Olink(copy, made, link.name.c_str(), creation, H5P_DEFAULT));
  };
  const Handle object(H5Oopen(old, link.name.c_str(), H5P_DEFAULT));
  if (H5Iget_type(object) == H5I_DATATYPE) return about("type", path, [&] { name(typeFor(object, path)); });
  if (unnamed_.contains(link.address)) return name(unnamed_.at(link.address));
  if (relinker_.copies.contains(link.address))
    return name(objectAt(file_, relinker_.copies.at(link.address)));
  if (H5Iget_type(object) == H5I_DATASET)
    return about("dataset", path, [&] { name(copyDataset(object, path)); });
  const Handle group(
      written(H5Gcreate_anon(file_, groupCreationLike(object, H5P_GROUP_CREATE), H5P_DEFAULT)));
  about("group", path, [&] { copyDetails(object, group, path); });
  name(group);
  copyLinks(object, group, path + '/');
}

Handle FileCopy::copyDataset(hid_t old, const std::string& path) {
  const Handle oldCreation(H5Dget_create_plist(old));
  const Handle type = typeFor(Handle(H5Dget_type(old)), path);
  std::vector<Filter> pipeline = pipelineOf(oldCreation);
  const auto awaitedAt = awaitedAt_.find(addressOf(old));
  Awaited* awaited = awaitedAt == awaitedAt_.end() ? nullptr : &awaited_[awaitedAt->second];
  const bool keepsChunks = !awaited && H5Pget_layout(oldCreation) == H5D_CHUNKED &&
                           (withFilters_ || isStock(pipeline)) && canKeepChunks(old);
  if (awaited) {
    pipeline = awaited->framing.emplace(awaited->layout, H5Tget_size(type), hasChecksum(pipeline)).pipeline();
  } else if (!keepsChunks) {
    pipeline = plainPipelineLike(pipeline);
  }
  const Handle creation = datasetCreationLike(old, pipeline, awaited ? awaited->layout.chunk : Dimensions());
  if (const hobj_ref_t target = fillTargetOf(old)) {
    if (!relinker_.copies.contains(target))
      unnamed_.emplace(target, copyDataset(objectAt(relinker_.oldFile, target), path));
    written(H5Pset_fill_value(creation, type, &relinker_.copies.at(target)));
  }
  Handle made(
      written(H5Dcreate_anon(file_, type, spaceLike(Handle(H5Dget_space(old))), creation, H5P_DEFAULT)));
  copyDetails(old, made, path, awaited ? awaited->layout.errorBound : 0);
  if (awaited) {
    awaited->address = addressOf(made);
  } else if (H5Dget_storage_size(old) > 0) {
    later(old, path, [this, keepsChunks](hid_t from, hid_t to) {
      keepsChunks ? copyStoredChunks(from, to, source_) : copyElements(from, to, relinker_, source_);
    });
  }
  return made;
}

// A type with a place of its own in the file is copied where it is first met.
Handle FileCopy::typeFor(hid_t old, const std::string& path) {
  if (H5Tcommitted(old) <= 0) return Handle(H5Tcopy(old));
  const auto [place, isNew] = unnamed_.try_emplace(addressOf(old), Handle(H5Tcopy(old)));
  const hid_t type = place->second;
  if (isNew) {
    const Handle creation(H5Tget_create_plist(old));
    written(H5Pset_obj_track_times(creation, false));
    written(H5Tcommit_anon(file_, type, creation, H5P_DEFAULT));
    copyDetails(old, type, path);
  }
  H5Iinc_ref(type);
  return Handle(type);
}

// Attributes are made at once, while the object's header can still grow in place.
void FileCopy::copyDetails(hid_t old, hid_t made, const std::string& path, double errorBound) {
  relinker_.copies[addressOf(old)] = addressOf(made);
  copyComment(old, made);
  for (const std::string& name : attributeNamesOf(old)) {
    if (errorBound > 0 && name == errorBoundAttribute) continue;
    source_.keepAlive();
    about("attribute", name, [&] {
      const Handle attribute(H5Aopen(old, name.c_str(), H5P_DEFAULT));
      const Handle type = typeFor(Handle(H5Aget_type(attribute)), path);
      const Handle copy(
          written(H5Acreate2(made, name.c_str(), type, spaceLike(Handle(H5Aget_space(attribute))),
                             Handle(H5Aget_create_plist(attribute)), H5P_DEFAULT)));
      if (!holdsReferences(type)) return copyAttributeValue(attribute, copy, relinker_);
      later(old, path, [this, name](hid_t from, hid_t to) {
        about("attribute", name, [&] {
          copyAttributeValue(Handle(H5Aopen(from, name.c_str(), H5P_DEFAULT)),
                             Handle(written(H5Aopen(to, name.c_str(), H5P_DEFAULT))), relinker_);
        });
      });
    });
  }
  if (errorBound > 0) recordBound(old, made, errorBound);
}

// Once every object has its copy. So references can be relinked, and what describes the file lies together.
void FileCopy::later(hid_t old, const std::string& path, std::function<void(hid_t, hid_t)> work) {
  later_.emplace_back([this, address = addressOf(old), path, work = std::move(work)] {
    source_.keepAlive();
    const Handle object = objectAt(relinker_.oldFile, address);
    about(kindOf(object), path, [&] { work(object, objectAt(file_, relinker_.copies.at(address))); });
  });
}

}  // namespace packscope::hdf5
