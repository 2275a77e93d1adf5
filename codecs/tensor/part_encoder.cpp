// SPDX-License-Identifier: MIT
#include "codecs/tensor/part_encoder.h"

#include "codecs/tensor/records.h"

namespace packscope::tensor {

size_t endOfPart(size_t from, size_t length, size_t end, size_t width) {
  const bool takesTheRest = end - from < length + length / 4 && end - from <= mostNumbers * width;
  return takesTheRest ? end : std::min(end, from + length);
}

size_t partBytesFor(size_t slowest, size_t width, bool isLossy) {
  // The first slice of a part has none before it.
  const size_t slices = std::max<size_t>(usualNumbers * (isLossy ? 4 : 1) / slowest, 16);
  return std::min(slices, mostNumbers / slowest) * slowest * width;
}

void PartEncoder::start(const uint8_t* input, size_t size, uint8_t* output) {
  input_ = input;
  size_ = size;
  output_ = output;
  written_ = scanned_ = 0;
  finders_.repeats.reset(input, size);
  finders_.scout.reset(input, size);
}

uint8_t* PartEncoder::finish() {
  flush(size_);
  return output_;
}

void PartEncoder::addNumbers(size_t from, Elements elements, std::span<const size_t> strides, bool isSmooth) {
  const size_t width = elements.type.width, size = elements.count * width;
  // The input may end within an element.
  const size_t to = size_ - (from + size) < width && elements.bytes == input_ + from ? size_ : from + size;
  const std::span<const uint8_t> body =
      codeNumbers(from, to, forecastOf(from, to), elements, strides, isSmooth);
  if (body.empty()) return;
  if (elements.bytes != input_ + from) {
    const Field reversed[] = {{width, true}};
    output_ = putFields(putHeader(output_, Tag::of(recordsTag), size), reversed);
    workspace_.needsFormat3 = true;
  }
  output_ = putBytes(putHeader(output_, {Treatment::Numbers, width}, to - from), body.data(), body.size());
  output_ = putBytes(output_, input_ + from + size, to - from - size);
}

void PartEncoder::addBytes(size_t from, size_t to) {
  constexpr size_t channels[] = {1, 2, 3, 4};
  const Forecast forecast = forecastOf(from, to);
  // Numbers that look like noise to level 1 would have been found by their layout.
  if (forecast.usesLz || forecast.bytes > (to - from) - (to - from) / 128) return;
  const Tag tag{Treatment::Numbers, forecast.tag.width, forecast.tag.lead};
  const size_t count = (to - from - tag.lead) / tag.width, tail = (to - from - tag.lead) % tag.width;
  const Elements elements{
      input_ + from + tag.lead, count, {tag.width < 4 ? Kind::Signed : Kind::Float, tag.width}};
  const std::span<const uint8_t> body = codeNumbers(from, to, forecast, elements, channels, false);
  if (body.empty()) return;
  output_ = putBytes(putHeader(output_, tag, to - from), input_ + from, tag.lead);
  output_ = putBytes(putBytes(output_, body.data(), body.size()), input_ + to - tail, tail);
}

bool PartEncoder::addRecords(size_t from, size_t to, std::span<const uint8_t> body) {
  if (!beatsLevel1(from, to, forecastOf(from, to), body.size())) return false;
  output_ = putBytes(putHeader(output_, Tag::of(recordsTag), to - from), body.data(), body.size());
  return workspace_.needsFormat3 = true;
}

Forecast PartEncoder::forecastOf(size_t from, size_t to) {
  // What came back changed must not be copied from.
  const size_t origin = isLossy_ ? from : 0;
  if (origin) finders_.scout.reset(input_ + origin, to - origin);
  finders_.trial = finders_.scout;
  return forecastBlocks(workspace_, finders_.scout, from - origin, to - origin);
}

std::span<const uint8_t> PartEncoder::codeNumbers(size_t from, size_t to, const Forecast& forecast,
                                                  Elements elements, std::span<const size_t> strides,
                                                  bool isSmooth) {
  constexpr size_t fewestNumbers = 64;
  if (elements.count < fewestNumbers) return {};
  const size_t expected = numbers_.plan(elements, strides, isSmooth);
  if (expected > (forecast.isRough ? to - from : forecast.bytes + forecast.bytes / 64)) return {};
  const std::span<const uint8_t> body = numbers_.finish();
  return beatsLevel1(from, to, forecast, body.size()) ? body : body.first(0);
}

// If so, all before the part is written, and the part is next.
bool PartEncoder::beatsLevel1(size_t from, size_t to, const Forecast& forecast, size_t bodyBytes) {
  // Level 1 is quicker to decode, so it wins a tie.
  size_t bytes = bodyBytes + bodyBytes / 256 + 2 * widestElement;
  // What lies around the part would lose zstd's history.
  if (isGuessing_ && forecast.usesLz && to - from < size_ - size_ / 16) bytes += bodyBytes / 32 + 128;
  if (bytes >= to - from) return false;
  const bool isInDoubt = forecast.bytes < (forecast.isRough ? 2 * bytes : bytes + bytes / 10);
  if (isInDoubt && (forecast.hasCopies || --trialsToSkip_ < 0)) {
    const size_t origin = isLossy_ ? from : 0;
    uint8_t* const trial = workspace_.trialOutput.reserve(packscope_tensor_bound(to - from));
    const size_t plain = encodeBlocks(workspace_, finders_.trial, from - origin, to - origin, trial) - trial;
    trialsToSkip_ = plain > bytes + bytes / 4 ? 3 : 0;
    if (plain <= bytes && to - from == size_) {
      output_ = putBytes(output_, trial, plain);
      written_ = to;
    }
    if (plain <= bytes) return false;
  }
  flush(from);
  written_ = to;
  return true;
}

// Parts that are left to level 1 go together, just as it would have taken them.
void PartEncoder::flush(size_t to) {
  if (written_ == to) return;
  RepeatFinder& repeats = finders_.repeats;
  const size_t origin = isLossy_ ? written_ : 0;
  origin ? repeats.reset(input_ + origin, to - origin) : repeats.pass(scanned_, written_);
  output_ = encodeBlocks(workspace_, repeats, written_ - origin, to - origin, output_);
  scanned_ = written_ = to;
}

}  // namespace packscope::tensor
