// Turns a C++ class into a module behind the C interface. The class has:
//   explicit Coder(const Settings&)          optional; set-up that is not timed
//   size_t bound(size_t size)
//   size_t compress(const Block&)            both return the bytes written, or throw
//   size_t decompress(const Block&)
//   void restart()                           optional; with it the codec takes streams
//   const char* remark()                     optional
//   uint64_t window()                        optional, where the description's would depend on the settings
#pragma once

#include <packscope/codec.h>

#include <cstdio>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

namespace packscope::adapter {

using Block = packscope_block;
using Settings = packscope_settings;

struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void require(bool succeeded, const char* failure) {
  if (!succeeded) throw std::runtime_error(failure);
}

template <auto Release>
struct Releaser {
  template <class T>
  void operator()(T* object) const {
    Release(object);
  }
};

// Owns what a library's constructor returned, which is null when memory ran out.
template <class T, auto Release>
class Handle {
 public:
  explicit Handle(T* object) : object_(object) {
    if (!object) throw std::bad_alloc();
  }
  operator T*() const { return object_.get(); }
  T* operator->() const { return object_.get(); }

 private:
  std::unique_ptr<T, Releaser<Release>> object_;
};

// For libraries that take char pointers, or leave out the const.
template <class T = char>
T* inputAs(const Block& block) {
  return reinterpret_cast<T*>(const_cast<uint8_t*>(block.input));
}
template <class T = char>
T* outputAs(const Block& block) {
  return reinterpret_cast<T*>(block.output);
}

inline std::string dotted(unsigned major, unsigned minor, unsigned patch) {
  return std::to_string(major) + '.' + std::to_string(minor) + '.' + std::to_string(patch);
}

namespace family {
constexpr const char* limit = "Limit";
constexpr const char* fast = "Fast";
constexpr const char* general = "General";
constexpr const char* strong = "Strong";
constexpr const char* entropy = "Entropy";
constexpr const char* numeric = "Numeric";
constexpr const char* image = "Image";
constexpr const char* audio = "Audio";
}  // namespace family

struct Levels {
  int32_t min = 0;
  int32_t max = 0;
  int32_t byDefault = 0;
};

struct RoughSpeed {
  float minLevel = 0;
  float maxLevel = minLevel;
};

// packscope_codec's data, with defaults.
struct Description {
  const char* library;
  std::string version;
  const char* summary;
  const char* family;
  uint32_t marker;
  RoughSpeed roughSpeed;
  Levels levels{};
  std::vector<packscope_parameter> parameters{};
  uint64_t maxInput = 0;
  uint32_t elementTypes = 0;
  uint32_t flags = 0;
  uint64_t maxDictionary = 0;
  int32_t lowestBoundedLevel = 0;
  // One that models numbers or pictures looks only at neighbours.
  uint64_t window = elementTypes ? 64 : 0;
};

template <class Work>
packscope_status guarded(packscope_error* error, Work work) {
  const auto report = [error](packscope_status status, const char* reason) {
    std::snprintf(error->message, sizeof error->message, "%s", reason);
    return status;
  };
  try {
    work();
    return PACKSCOPE_OK;
  } catch (const Unsupported& unsupported) {
    return report(PACKSCOPE_UNSUPPORTED, unsupported.what());
  } catch (const std::bad_alloc&) {
    return report(PACKSCOPE_FAILED, "out of memory");
  } catch (const std::exception& failure) {
    return report(PACKSCOPE_FAILED, failure.what());
  }
}

template <class Coder>
auto restartOf() -> decltype(packscope_codec::restart) {
  if constexpr (requires(Coder coder) { coder.restart(); }) {
    return [](void* context, packscope_error* error) {
      return guarded(error, [&] { static_cast<Coder*>(context)->restart(); });
    };
  }
  return nullptr;
}

template <class Coder>
auto remarkOf() -> decltype(packscope_codec::remark) {
  if constexpr (requires(Coder coder) { coder.remark(); })
    return [](void* context) -> const char* { return static_cast<Coder*>(context)->remark(); };
  return nullptr;
}

// The build defines PACKSCOPE_CODEC_NAME as the adapter's file name.
template <class Coder>
const packscope_codec* describe(const Description& description) {
  static const Description kept = description;
  static const packscope_codec codec{
      .abi = PACKSCOPE_CODEC_ABI,
      .flags = kept.flags,
      .name = PACKSCOPE_CODEC_NAME,
      .library = kept.library,
      .description = kept.summary,
      .family = kept.family,
      .version = [] { return kept.version.c_str(); },
      .min_level = kept.levels.min,
      .max_level = kept.levels.max,
      .default_level = kept.levels.byDefault,
      .parameter_count = static_cast<uint32_t>(kept.parameters.size()),
      .parameters = kept.parameters.data(),
      .max_input = kept.maxInput,
      .element_types = kept.elementTypes,
      .marker = kept.marker,
      .min_level_mb_s = kept.roughSpeed.minLevel,
      .max_level_mb_s = kept.roughSpeed.maxLevel,
      .create =
          [](const Settings* settings, void** context, packscope_error* error) {
            return guarded(error, [&] {
              if constexpr (std::is_constructible_v<Coder, const Settings&>) {
                *context = new Coder(*settings);
              } else {
                *context = new Coder;
              }
            });
          },
      .destroy = [](void* context) { delete static_cast<Coder*>(context); },
      .bound = [](void* context, size_t size) -> size_t { return static_cast<Coder*>(context)->bound(size); },
      .compress =
          [](void* context, const Block* block, size_t* written, packscope_error* error) {
            return guarded(error, [&] { *written = static_cast<Coder*>(context)->compress(*block); });
          },
      .decompress =
          [](void* context, const Block* block, size_t* written, packscope_error* error) {
            return guarded(error, [&] { *written = static_cast<Coder*>(context)->decompress(*block); });
          },
      .max_dictionary = kept.maxDictionary,
      .restart = restartOf<Coder>(),
      .remark = remarkOf<Coder>(),
      .lowest_bounded_level = kept.lowestBoundedLevel,
      .window = []([[maybe_unused]] void* context) -> uint64_t {
        if constexpr (requires(Coder coder) { coder.window(); })
          return static_cast<Coder*>(context)->window();
        return kept.window;
      },
  };
  return &codec;
}

}  // namespace packscope::adapter

// An adapter is a module of its own, so these names meet no others.
using namespace packscope::adapter;
