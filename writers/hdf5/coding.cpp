#include "writers/hdf5/coding.h"

#include "codecs/tensor/hdf5/parameters.h"
#include "readers/unpackers/chunk_decoder.h"
#include "readers/unpackers/fletcher32.h"
#include "writers/hdf5/output.h"
#include "writers/hdf5/properties.h"

namespace packscope::hdf5 {
namespace {

bool isPlain(const Filter& filter) {
  return filter.id == H5Z_FILTER_DEFLATE || filter.id == H5Z_FILTER_SHUFFLE ||
         filter.id == H5Z_FILTER_FLETCHER32;
}

Filter tensorFilterFor(const ArrayLayout& layout) {
  const CodedNumbers& numbers = layout.coding.numbers;
  tensor::FilterParameters parameters{static_cast<unsigned>(layout.coding.level), numbers.errorBound};
  if (const std::vector<double>& limits = numbers.limits; !limits.empty()) {
    parameters.limits = {limits[0], limits[1], limits.size() - 2, {}};
    std::copy(limits.begin() + 2, limits.end(), parameters.limits.missing);
  }
  if (!numbers.type.empty()) {
    const auto type = std::ranges::find(tensor::typeNames, numbers.type) - tensor::typeNames.begin();
    parameters.chunk = {
        .type = packscope_tensor_type(type), .isBigEndian = numbers.isBigEndian, .sides = layout.chunk};
    if (numbers.hasFill) parameters.chunk.fill = numbers.fill;
    parameters.chunk.sides.push_back(numbers.perElement);
  }
  return {tensor::hdf5FilterId, parameters.values()};
}

// The settings are those that each plug-in records when it writes.
Filter filterFor(const ArrayLayout& layout, unsigned elementBytes, unsigned chunkBytes) {
  const ChunkCoding& coding = layout.coding;
  if (coding.codec == "tensor") return tensorFilterFor(layout);
  const auto level = static_cast<unsigned>(coding.level);
  if (coding.codec == "zlib") return {H5Z_FILTER_DEFLATE, {std::min(level, 9U)}};  // libdeflate goes further.
  const H5Z_filter_t id = plugInFor(coding.codec);
  if (coding.codec == "lz4") return {id, {0}};
  if (coding.codec == "lzf") return {id, {4, 0x105, chunkBytes}};  // The versions of the filter and of LZF.
  if (coding.codec != "blosc") return {id, {level}};
  const auto* inner = std::ranges::find(bloscCodecs, coding.bloscCodec);
  if (inner == bloscCodecs.end()) throw Error("HDF5's Blosc filter has no codec '{}'", coding.bloscCodec);
  return {id,
          {2, 2, elementBytes > UINT8_MAX ? 1 : elementBytes, chunkBytes, level,
           static_cast<unsigned>(coding.bloscShuffle), static_cast<unsigned>(inner - bloscCodecs.begin())}};
}

void appendBigEndian(std::vector<uint8_t>& bytes, uint64_t number, int width) {
  while (width-- > 0) bytes.push_back(static_cast<uint8_t>(number >> 8 * width));
}

}  // namespace

bool isStock(const std::vector<Filter>& pipeline) {
  return std::ranges::all_of(pipeline, [](const Filter& filter) { return filter.id < H5Z_FILTER_RESERVED; });
}

bool hasChecksum(const std::vector<Filter>& pipeline) {
  return std::ranges::count(pipeline, H5Z_FILTER_FLETCHER32, &Filter::id) > 0;
}

bool canKeepChunks(hid_t dataset) {
  const Handle type(H5Tcopy(Handle(H5Dget_type(dataset))));
  if (!isSelfContained(type)) return false;
  const std::vector<Filter> pipeline = pipelineOf(Handle(H5Dget_create_plist(dataset)));
  if (std::ranges::all_of(pipeline, isPlain)) return true;
  const Handle access(H5Pcreate(H5P_FILE_ACCESS));
  written(H5Pset_fapl_core(access, 4 * KiB, false));
  const Handle file(written(H5Fcreate("/dev/null/trial", H5F_ACC_TRUNC, H5P_DEFAULT, access)));
  const hid_t trial = H5Dcreate_anon(file, type, spaceLike(Handle(H5Dget_space(dataset))),
                                     datasetCreationLike(dataset, pipeline), H5P_DEFAULT);
  return trial >= 0 && std::ranges::equal(pipeline, pipelineOf(Handle(H5Dget_create_plist(Handle(trial)))),
                                          {}, &Filter::settings, &Filter::settings);
}

std::vector<Filter> plainPipelineLike(const std::vector<Filter>& old) {
  std::vector<Filter> pipeline = old;
  if (!std::ranges::all_of(old, isPlain)) {
    pipeline = {{H5Z_FILTER_SHUFFLE}, {H5Z_FILTER_DEFLATE, {6}}};
    if (hasChecksum(old)) pipeline.push_back({H5Z_FILTER_FLETCHER32});
  }
  // Newer libraries allow no others for texts.
  for (Filter& filter : pipeline) filter.flags = H5Z_FLAG_OPTIONAL;
  return pipeline;
}

ChunkFraming::ChunkFraming(const ArrayLayout& layout, uint64_t elementBytes, bool withChecksum)
    : chunkBytes_(arrayBytes(layout.chunk, elementBytes)), isLz4_(layout.coding.codec == "lz4") {
  if (layout.coding.isShuffled) pipeline_.push_back({H5Z_FILTER_SHUFFLE});
  if (!layout.coding.codec.empty()) pipeline_.push_back(filterFor(layout, elementBytes, chunkBytes_));
  if (withChecksum) pipeline_.push_back({H5Z_FILTER_FLETCHER32, {}, H5Z_FLAG_MANDATORY});
}

std::span<const uint8_t> ChunkFraming::framed(std::span<const uint8_t> packed,
                                              std::vector<uint8_t>& buffer) const {
  if (!isLz4_ && !hasChecksum(pipeline_)) return packed;
  buffer.clear();
  if (isLz4_) {
    appendBigEndian(buffer, chunkBytes_, 8);
    appendBigEndian(buffer, chunkBytes_, 4);
    appendBigEndian(buffer, std::min<uint64_t>(packed.size(), chunkBytes_), 4);
  }
  if (isLz4_ && packed.size() >= chunkBytes_) {  // The filter takes a block of its full size as it is.
    buffer.resize(buffer.size() + chunkBytes_);
    decodeChunk("lz4", {packed}, std::span(buffer).last(chunkBytes_));
  } else {
    buffer.insert(buffer.end(), packed.begin(), packed.end());
  }
  if (hasChecksum(pipeline_)) appendBigEndian(buffer, __builtin_bswap32(fletcher32(buffer)), 4);
  return buffer;
}

}  // namespace packscope::hdf5
