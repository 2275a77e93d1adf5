#include "app/tensor/layout.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/datasets/spreads.h"
#include "readers/support/npy_header.h"
#include "readers/support/safetensors_header.h"

namespace packscope::pst {
namespace {

// Its offset is the header's size.
ListedItem npyHeaderIn(std::string_view start) {
  uint64_t end = npyMagic.size();
  ListedItem item = takeNpyHeader([&](uint64_t bytes) {
    if ((end += bytes) > start.size()) throw Error("its header is cut short");
    return start.substr(end - bytes, bytes);
  });
  item.offset = end;
  return item;
}

std::string described(const std::string& type, const Dimensions& dimensions) {
  return dimensions.empty() ? type : type + ' ' + shapeText(dimensions);
}

Layout::Array arrayOf(const ListedItem& item, const std::string& type) {
  Layout::Array array{{{.name = item.name, .bytes = item.bytes}}, item.offset, item.swappedWordBytes};
  if (type == untyped || item.bytes == 0) return array;
  array.dimensions = item.grid();
  if (type.starts_with("complex")) {
    array.type = typeOfKind('f', item.elementBytes / 2);
    array.dimensions.push_back(2);
  } else if (isFloat(elementOfType(type))) {
    array.type = type;
  } else {  // Times and truth values too.
    array.type = typeOfKind(signOfType(type) == PACKSCOPE_SIGNED ? 'i' : 'u', item.elementBytes);
  }
  return array;
}

Layout layoutOfNpy(const ListedItem& item, const Hints& hints, const Note& note) {
  // NumPy has no bfloat16, and saves it as two nameless bytes.
  const bool takesType =
      item.type == untyped && item.elementBytes == bytesOfType(hints.type) && item.elementBytes;
  const std::string type = takesType ? hints.type : item.type;
  const Layout layout{{arrayOf(item, type)}, described(type, item.dimensions)};
  if ((!hints.type.empty() && hints.type != type) || (!hints.shape.empty() && hints.shape != item.dimensions))
    note(fmt::format("its header says {}, which overrides --type and --shape", layout.contents));
  return layout;
}

void putInOrder(std::vector<Layout::Array>& tensors) {
  const auto overlap = [](const Layout::Array& one, const Layout::Array& next) {
    return one.offset + one.bytes > next.offset;
  };
  if (std::ranges::adjacent_find(tensors, overlap) == tensors.end()) return;
  // They are too large to be moved more than once.
  std::vector<Layout::Array*> order;
  order.reserve(tensors.size());
  for (Layout::Array& tensor : tensors) order.push_back(&tensor);
  std::ranges::sort(order, {}, &Layout::Array::offset);
  std::vector<Layout::Array> sorted;
  sorted.reserve(tensors.size());
  for (Layout::Array* tensor : order) sorted.push_back(std::move(*tensor));
  tensors = std::move(sorted);
  if (std::ranges::adjacent_find(tensors, overlap) != tensors.end()) throw Error("its tensors overlap");
}

Layout layoutOfSafetensors(InputStream& input, const Hints& hints, Needs needs, const Note& note) {
  uint64_t headerBytes = 0;
  std::memcpy(&headerBytes, input.peek(sizeof headerBytes).data(), sizeof headerBytes);
  if (headerBytes > largestSafetensorsHeader) throw Error("its header is longer than the limit of 100 MB");
  const uint64_t start = sizeof headerBytes + headerBytes;
  const std::string_view header = input.peek(start);
  if (header.size() < start) throw Error("its header is cut short");

  Layout layout;
  size_t count = 0;
  const auto add = [&](const ListedItem& tensor) {
    ++count;
    if (needs != Needs::Little) layout.arrays.emplace_back(arrayOf(tensor, tensor.type)).offset += start;
  };
  if (needs == Needs::Certainty) {
    const auto dataBytes = input.regular() ? std::optional(input.size() - start) : std::nullopt;
    std::ranges::for_each(tensorsIn(header.substr(sizeof headerBytes), dataBytes), add);
  } else {
    constexpr size_t shortestEntry = 48;
    if (needs == Needs::Tensors) layout.arrays.reserve(std::min(headerBytes / shortestEntry, 64 * KiB));
    skimTensors(header.substr(sizeof headerBytes), add);
    if (count == 0) throw Error("its header names no tensor with data");
    putInOrder(layout.arrays);
  }
  layout.isCheckpoint = true;
  layout.hasTensors = needs != Needs::Little;
  layout.contents = counted(count, "tensor", "tensors");
  if (!hints.type.empty() || !hints.shape.empty())
    note("its header names each tensor's type and shape, which overrides --type and --shape");
  return layout;
}

Layout layoutOfRaw(InputStream& input, const Hints& hints, bool isLossy) {
  Layout::Array array{{{.bytes = Layout::allTheRest}}};
  if (hints.type.empty()) {
    if (!hints.shape.empty() || !hints.fill.empty())
      throw Error("it is not an .npy, so --shape and --fill need --type");
    return {{array}};
  }
  array.type = hints.type;
  array.dimensions = hints.shape;
  const std::string contents = described(hints.type, hints.shape);
  const auto bytes = input.regular() ? std::optional(input.size()) : std::nullopt;
  if (!hints.shape.empty()) array.bytes = arrayBytes(hints.shape, bytesOf(elementOfType(hints.type)));
  if (bytes && !hints.shape.empty()) {
    if (bytes != array.bytes)
      throw Error("it has {} bytes, but {} takes {}", formatCount(*bytes), contents,
                  formatCount(array.bytes));
  } else if (isLossy && isFloat(elementOfType(hints.type))) {
    if (const std::string why = whyNotPlainFloats(hints.type, input.peek(signatureBytes), bytes);
        !why.empty())
      throw Error("--error would ruin it: {}. If it holds only values, give a file and its --shape", why);
  }
  return {{array}, contents};
}

Layout layoutWithoutFill(InputStream& input, const Hints& hints, Needs needs, const Note& note) {
  const bool isLossy = needs == Needs::Certainty;
  const Format* format = formatOfFile("", input.peek(signatureBytes));
  if (format && format->kind == Format::Kind::Items && format->reader == std::string_view("safetensors")) {
    try {
      return layoutOfSafetensors(input, hints, needs, note);
    } catch (const Error& failure) {
      if (isLossy) throw;
      note(fmt::format("not taken tensor by tensor: {}", failure.what()));
    }
  }
  if (input.peek(npyMagic.size()) != npyMagic) return layoutOfRaw(input, hints, isLossy);
  const std::string_view start = input.peek(largestNpyHeader + KiB);
  try {
    return layoutOfNpy(npyHeaderIn(start), hints, note);
  } catch (const Error& failure) {
    note(fmt::format("taken as plain bytes: {}", failure.what()));
    return layoutOfRaw(input, {}, isLossy);
  }
}

}  // namespace

Layout layoutOf(InputStream& input, const Hints& hints, Needs needs, const Note& note) {
  Layout layout = layoutWithoutFill(input, hints, needs, note);
  if (hints.fill.empty() || (layout.hasTensors && needs != Needs::Certainty)) return layout;
  for (Layout::Array& array : layout.arrays) array.fill = elementFromText(array.type, hints.fill);
  return layout;
}

}  // namespace packscope::pst
