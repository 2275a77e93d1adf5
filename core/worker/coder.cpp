#include "core/worker/coder.h"

#include <algorithm>
#include <array>

#include "core/base/text.h"
#include "core/base/units.h"
#include "core/os/shared_library.h"

namespace packscope {
namespace {

// No byte twice, so that no filling can pass for it.
constexpr auto guardPattern = [] {
  std::array<uint8_t, Coder::guardBytes> bytes{};
  for (size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<uint8_t>(0xA5 + 37 * i);
  return bytes;
}();

std::string textOf(const char* text) { return text ? text : ""; }

std::string checkedName(const char* name, const char* what) {
  std::string text = textOf(name);
  if (text.empty() || text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") != std::string::npos) {
    throw Error("{} name '{}' must be lower-case letters, digits, '-' and '_'", what, text);
  }
  return text;
}

}  // namespace

const packscope_codec& loadCodec(const std::filesystem::path& module) {
  const auto entry =
      reinterpret_cast<decltype(&packscope_codec_entry)>(loadSymbol(module, "packscope_codec_entry"));
  const packscope_codec* codec = entry();
  if (!codec) throw Error("packscope_codec_entry returned no descriptor");
  if (codec->abi != PACKSCOPE_CODEC_ABI) {
    throw Error(
        "it was built for version {} of the codec interface, but this Packscope has version {}; "
        "build it again with this Packscope's header",
        codec->abi, PACKSCOPE_CODEC_ABI);
  }
  if (!codec->version || !codec->bound || !codec->compress || !codec->decompress) {
    throw Error("its descriptor lacks one of version, bound, compress and decompress");
  }
  return *codec;
}

CodecInfo describeCodec(const packscope_codec& codec) {
  CodecInfo info;
  info.name = checkedName(codec.name, "the codec's");
  info.library = textOf(codec.library);
  info.version = textOf(codec.version());
  info.description = textOf(codec.description);
  info.family = textOf(codec.family);
  info.flags = codec.flags;
  info.minLevel = codec.min_level;
  info.maxLevel = codec.max_level;
  info.defaultLevel = codec.default_level;
  info.maxInput = codec.max_input;
  info.elementTypes = codec.element_types;
  info.marker = codec.marker;
  info.minLevelMBs = codec.min_level_mb_s;
  info.maxLevelMBs = codec.max_level_mb_s;
  constexpr int64_t mostLevels = 1000;
  if (info.defaultLevel < info.minLevel || info.defaultLevel > info.maxLevel ||
      int64_t{info.maxLevel} - info.minLevel > mostLevels) {
    throw Error("its levels must be a range of at most {} that holds the default", mostLevels);
  }
  for (const packscope_parameter& parameter : std::span(codec.parameters, codec.parameter_count)) {
    info.parameters.push_back(
        {checkedName(parameter.name, "a parameter's"), textOf(parameter.description), parameter.min_value,
         parameter.max_value, parameter.default_value,
         parameter.choices ? split(parameter.choices, '|') : std::vector<std::string>()});
  }
  return info;
}

Coder::Coder(const CoderSetup& setup, size_t largestBlock)
    : codec_(loadCodec(setup.module)), filter_(setup.filter.empty() ? nullptr : &findFilter(setup.filter)) {
  if (codec_.max_input && largestBlock > codec_.max_input) {
    throw UnsupportedInput("{} takes at most {} at once; use chunks, such as 4 MiB, or smaller ones",
                           codec_.name, formatBytes(static_cast<double>(codec_.max_input)));
  }
  if (setup.values.size() != codec_.parameter_count)
    throw Error("the module has changed since it was listed");
  if (filter_) filtered_.resize(largestBlock + PACKSCOPE_INPUT_SLACK);
  const packscope_settings settings{setup.level, setup.values.data(), largestBlock};
  if (codec_.create) check(codec_.create(&settings, &context_, &error_), "setting up");
}

Coder::~Coder() {
  if (codec_.destroy) codec_.destroy(context_);
}

size_t Coder::compress(std::span<const uint8_t> input, std::span<uint8_t> output, packscope_shape shape) {
  packscope_block block{input.data(), input.size(), output.data(), output.size(), shape};
  if (filter_) {
    filter_->forward(filter_->width, input.data(), input.size(), filtered_.data());
    block.input = filtered_.data();
    block.shape = {};
  }
  const size_t written = call(codec_.compress, block, "compressing");
  if (written == 0 || written > output.size()) {
    throw Error("the codec says that it wrote {} bytes, into a buffer of {}", written, output.size());
  }
  return written;
}

void Coder::decompress(std::span<const uint8_t> input, std::span<uint8_t> output, packscope_shape shape) {
  const packscope_block block{input.data(), input.size(), filter_ ? filtered_.data() : output.data(),
                              output.size(), filter_ ? packscope_shape{} : shape};
  const size_t written = call(codec_.decompress, block, "decompressing");
  if (written != output.size())
    throw Error("the round trip failed: {} bytes came back as {}", output.size(), written);
  if (filter_) filter_->backward(filter_->width, filtered_.data(), output.size(), output.data());
}

size_t Coder::call(decltype(packscope_codec::compress) function, const packscope_block& block,
                   const char* action) {
  size_t written = 0;
  if (!isGuarded_) {
    check(function(context_, &block, &written, &error_), action);
    return written;
  }
  // What lies there may be the next chunk's, so it is put back.
  const std::span<uint8_t, guardBytes> guard(block.output + block.output_capacity, guardBytes);
  std::array<uint8_t, guardBytes> covered{};
  std::ranges::copy(guard, covered.begin());
  std::ranges::copy(guardPattern, guard.begin());
  check(function(context_, &block, &written, &error_), action);
  if (!std::ranges::equal(guard, guardPattern))
    throw Error("{} wrote past the end of its output, of {} bytes", action, block.output_capacity);
  std::ranges::copy(covered, guard.begin());
  return written;
}

void Coder::check(packscope_status status, const char* action) {
  if (status == PACKSCOPE_OK) return;
  error_.message[sizeof error_.message - 1] = '\0';
  const char* reason = error_.message[0] ? error_.message : "the codec gave no reason";
  if (status == PACKSCOPE_UNSUPPORTED) throw UnsupportedInput("{}", reason);
  throw Error("{} failed: {}", action, reason);
}

}  // namespace packscope
