// Calls one of HDF5's filter plug-ins with no file around it. HDF5 itself only tells the filter what a chunk
// is, and it is the filter's own HDF5, of whatever version, so a module links none.
#pragma once

#include <dlfcn.h>
#include <glob.h>

#include <cstdlib>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <sstream>

#include "codecs/support/adapter.h"

class Hdf5Filter {
 public:
  using Values = std::vector<unsigned>;  // HDF5's cd_values.

  struct Chunk {
    size_t floatBytes;
    std::vector<uint64_t> sides;
    Values asked;  // What a user gives H5Pset_filter.

    auto operator<=>(const Chunk&) const = default;
  };

  // A filter takes a block from malloc, and may leave another in its place.
  struct Buffer {
    explicit Buffer(size_t bytes) : size(bytes), data(std::malloc(bytes + PACKSCOPE_INPUT_SLACK)) {
      if (!data) throw std::bad_alloc();
    }
    Buffer(const Buffer&) = delete;
    ~Buffer() { std::free(data); }

    size_t size;
    void* data;
  };

  // The first library whose name matches the shell pattern, or nothing. Loading it takes far longer.
  static std::filesystem::path find(const std::string& pattern) {
    std::string folders = textOf(std::getenv("HDF5_PLUGIN_PATH"));
    if (const std::string conda = textOf(std::getenv("CONDA_PREFIX")); !conda.empty())
      folders += ':' + conda + "/lib/python3*/site-packages/hdf5plugin/plugins";
    // conda shortens this text when it installs the module, so its length must not be compiled in.
    const char* volatile ofTheBuild = PACKSCOPE_HDF5_FILTERS;
    std::istringstream list(folders + ':' + ofTheBuild);
    for (std::string folder; std::getline(list, folder, ':');) {
      if (const auto file = folder.empty() ? "" : firstMatch(folder + '/' + pattern); !file.empty())
        return file;
    }
    return {};
  }

  // A filter does not tell, but the package that brought it may.
  static std::string versionOf(const std::filesystem::path& file) {
    const std::string package = firstMatch(file.parent_path() / "../../hdf5plugin-*.dist-info").stem();
    return package.empty() ? "unknown, " + file.filename().string() : "of " + package;
  }

  Hdf5Filter(const std::filesystem::path& file, int id) {
    const std::lock_guard lock(hdf5Mutex());
    library_ = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (!library_) throw Unsupported(dlerror());
    class_ = call<const Class*>("H5PLget_plugin_info");
    if (!class_ || class_->id != id) throw Unsupported(file.string() + " is another filter");
    require(call<int>("H5open") >= 0 && call<int>("H5Zregister", class_) >= 0, "HDF5 refused the filter");
    call<int>("H5is_library_threadsafe", &isThreadSafe_);
  }

  // Null if the filter refuses such a chunk. HDF5 is asked once for each kind.
  const Values* valuesFor(const Chunk& chunk) {
    auto known = prepared_.find(chunk);
    if (known == prepared_.end()) known = prepared_.emplace(chunk, prepare(chunk)).first;
    return known->second ? &*known->second : nullptr;
  }

  enum Direction : unsigned { Forward = 0, Reverse = 0x100 };

  void apply(Direction direction, const Values& values, Buffer& buffer) const {
    std::unique_lock lock(hdf5Mutex(), std::defer_lock);
    if (!isThreadSafe_) lock.lock();  // A filter may allocate through HDF5.
    size_t capacity = buffer.size;
    buffer.size =
        class_->filter(direction, values.size(), values.data(), buffer.size, &capacity, &buffer.data);
    require(buffer.size > 0, "the filter failed");
  }

 private:
  using Id = int64_t;

  // H5Z_class2_t, which has not changed since HDF5 1.8.
  struct Class {
    int version;
    int id;
    unsigned hasEncoder;
    unsigned hasDecoder;
    const char* name;
    int (*canApply)(Id properties, Id type, Id space);
    int (*setLocal)(Id properties, Id type, Id space);
    size_t (*filter)(unsigned flags, size_t count, const unsigned* values, size_t bytes, size_t* capacity,
                     void** buffer);
  };

  static std::mutex& hdf5Mutex() {
    static std::mutex mutex;
    return mutex;
  }
  static std::string textOf(const char* text) { return text ? text : ""; }
  static std::filesystem::path firstMatch(const std::string& pattern) {
    glob_t found{};
    const std::string first = glob(pattern.c_str(), 0, nullptr, &found) == 0 ? found.gl_pathv[0] : "";
    globfree(&found);
    return first;
  }

  void* symbol(const std::string& name) const {
    void* address = dlsym(library_, name.c_str());
    if (!address)
      throw Unsupported("its filter links no HDF5 with " + name + "; conda-forge's hdf5plugin does");
    return address;
  }
  template <class Result, class... Arguments>
  Result call(const char* name, Arguments... arguments) const {
    return reinterpret_cast<Result (*)(Arguments...)>(symbol(name))(arguments...);
  }
  Id constant(const char* name) const { return *static_cast<const Id*>(symbol(name)); }

  std::optional<Values> prepare(const Chunk& chunk) const {
    const std::lock_guard lock(hdf5Mutex());
    const auto rank = static_cast<int>(chunk.sides.size());
    const Id type = constant(chunk.floatBytes == 8 ? "H5T_NATIVE_DOUBLE_g" : "H5T_NATIVE_FLOAT_g");
    const Id space = call<Id>("H5Screate_simple", rank, chunk.sides.data(), nullptr);
    const Id properties = call<Id>("H5Pcreate", constant("H5P_CLS_DATASET_CREATE_ID_g"));
    Values values(256);
    size_t count = values.size();
    const bool isTaken =
        call<int>("H5Pset_chunk", properties, rank, chunk.sides.data()) >= 0 &&
        call<int>("H5Pset_filter", properties, class_->id, 0U, chunk.asked.size(), chunk.asked.data()) >= 0 &&
        (!class_->canApply || class_->canApply(properties, type, space) > 0) &&
        (!class_->setLocal || class_->setLocal(properties, type, space) >= 0) &&
        call<int>("H5Pget_filter_by_id2", properties, class_->id, nullptr, &count, values.data(), size_t{0},
                  nullptr, nullptr) >= 0 &&
        count <= values.size();
    call<int>("H5Pclose", properties);
    call<int>("H5Sclose", space);
    values.resize(count);
    return isTaken ? std::optional(values) : std::nullopt;
  }

  void* library_ = nullptr;  // Never closed, since HDF5 keeps pointers into it.
  const Class* class_ = nullptr;
  bool isThreadSafe_ = false;
  std::map<Chunk, std::optional<Values>> prepared_;
};
