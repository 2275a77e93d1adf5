#include "core/worker/chunk_coding.h"

#include <ctime>
#include <numeric>

#include "core/worker/protocol.h"

namespace packscope {

static double processorSeconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

std::span<uint8_t> ChunkEncoder::roomFor(std::vector<Message> chunks) {
  chunksBytes_ = 0;
  for (const Message& chunk : chunks) chunksBytes_ += chunk.bytes;
  // Only the pages that are used cost memory.
  const uint64_t needed = 3 * chunksBytes_ + chunks.size() * KiB + MiB;
  if (needed > shared_.bytes().size()) {
    file_ = createSharedMemory(2 * needed);
    shared_ = Mapping::writable(file_, 2 * needed);
  }
  chunks_ = std::make_shared<const std::vector<Message>>(std::move(chunks));
  return shared_.bytes().first(chunksBytes_);
}

CodedChunks ChunkEncoder::encode(const CoderSetup& encoder, const std::optional<CoderSetup>& decoder,
                                 const std::stop_token& stop) {
  const Json answer = worker_.call({{"op", "encode"},
                                    {"bytes", shared_.bytes().size()},
                                    {"chunks", chunks_},
                                    {"encoder", encoder},
                                    {"decoder", decoder}},
                                   &file_, stop);
  CodedChunks coded{unpacked<uint64_t>(answer.at("sizes")), {}, answer.at("encoding"), answer.at("decoding")};
  coded.bytes = shared_.bytes().subspan(chunksBytes_, std::reduce(coded.sizes.begin(), coded.sizes.end()));
  if (decoder) coded.restored = shared_.bytes().first(chunksBytes_);
  return coded;
}

Coder& ChunkServer::KeptCoder::of(const Json& setup, uint64_t largestBlock) {
  if (const std::string wanted = toText(setup) + std::to_string(largestBlock); !coder || key != wanted) {
    coder.emplace(setup.get<CoderSetup>(), largestBlock);
    key = wanted;
  }
  return *coder;
}

Json ChunkServer::encode(const Json& request, const Descriptor& file) {
  // A new file is always a larger one.
  if (const uint64_t bytes = request.at("bytes"); bytes != shared_.bytes().size())
    shared_ = Mapping::writable(file, bytes);
  const auto chunks = request.at("chunks").get<std::shared_ptr<const std::vector<Message>>>();
  uint64_t total = 0;
  uint64_t largest = 0;
  for (const Message& chunk : *chunks) {
    total += chunk.bytes;
    largest = std::max(largest, chunk.bytes);
  }
  std::vector<uint64_t> sizes;
  const auto timeOf = [&](const auto& code) {
    const double start = processorSeconds();
    std::span<uint8_t> plain = shared_.bytes();
    std::span<uint8_t> packed = plain.subspan(total);
    for (size_t i = 0; i < chunks->size(); ++i) {
      code(i, plain.first((*chunks)[i].bytes), packed);
      plain = plain.subspan((*chunks)[i].bytes);
      packed = packed.subspan(sizes[i]);
    }
    return processorSeconds() - start;
  };
  Coder& encoder = encoder_.of(request.at("encoder"), largest);
  const double encoding = timeOf([&](size_t i, std::span<uint8_t> plain, std::span<uint8_t> packed) {
    sizes.push_back(encoder.compress(
        plain, packed.first(std::min(encoder.bound(plain.size()), packed.size())), (*chunks)[i].shape));
  });
  double decoding = 0;
  if (!request.at("decoder").is_null()) {
    Coder& decoder = decoder_.of(request["decoder"], largest);
    decoding = timeOf([&](size_t i, std::span<uint8_t> plain, std::span<uint8_t> packed) {
      decoder.decompress(packed.first(sizes[i]), plain, (*chunks)[i].shape);
    });
  }
  return {{"sizes", packed(sizes)}, {"encoding", encoding}, {"decoding", decoding}};
}

}  // namespace packscope
