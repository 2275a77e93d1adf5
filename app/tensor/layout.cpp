#include "app/tensor/layout.h"

#include "core/base/error.h"
#include "readers/support/npy_header.h"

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

Layout layoutOfNpy(const ListedItem& item, const Hints& hints, const Note& note) {
  Layout layout{
      .headerBytes = item.offset, .arrayBytes = item.bytes, .swappedWordBytes = item.swappedWordBytes};
  // NumPy has no bfloat16, and saves it as two nameless bytes.
  const bool takesType =
      item.type == untyped && item.elementBytes == bytesOfType(hints.type) && item.elementBytes;
  const std::string type = takesType ? hints.type : item.type;
  layout.contents = described(type, item.dimensions);
  if ((!hints.type.empty() && hints.type != type) || (!hints.shape.empty() && hints.shape != item.dimensions))
    note(fmt::format("its header says {}, which overrides --type and --shape", layout.contents));
  if (type == untyped || item.bytes == 0) return layout;

  layout.array.dimensions = item.grid();
  if (type.starts_with("complex")) {
    layout.array.type = typeOfKind('f', item.elementBytes / 2);
    layout.array.dimensions.push_back(2);
  } else if (isFloat(elementOfType(type))) {
    layout.array.type = type;
  } else {  // Times and truth values too.
    layout.array.type = typeOfKind(signOfType(type) == PACKSCOPE_SIGNED ? 'i' : 'u', item.elementBytes);
  }
  return layout;
}

Layout layoutOfRaw(const InputStream& input, const Hints& hints) {
  Layout layout;
  if (hints.type.empty()) {
    if (!hints.shape.empty() || !hints.fill.empty())
      throw Error("it is not an .npy, so --shape and --fill need --type");
    return layout;
  }
  layout.array.type = hints.type;
  layout.array.dimensions = hints.shape;
  layout.contents = described(hints.type, hints.shape);
  if (hints.shape.empty()) return layout;
  layout.arrayBytes = arrayBytes(hints.shape, bytesOf(elementOfType(hints.type)));
  // With a wrong type, a bound would let the data be ruined.
  if (input.regular() && input.size() != layout.arrayBytes) {
    throw Error("it has {} bytes, but {} takes {}", formatCount(input.size()), layout.contents,
                formatCount(layout.arrayBytes));
  }
  return layout;
}

Layout layoutWithoutFill(InputStream& input, const Hints& hints, const Note& note) {
  if (input.peek(npyMagic.size()) != npyMagic) return layoutOfRaw(input, hints);
  const std::string_view start = input.peek(largestNpyHeader + KiB);
  try {
    return layoutOfNpy(npyHeaderIn(start), hints, note);
  } catch (const Error& failure) {
    note(fmt::format("taken as plain bytes: {}", failure.what()));
    return {};
  }
}

}  // namespace

Layout layoutOf(InputStream& input, const Hints& hints, const Note& note) {
  Layout layout = layoutWithoutFill(input, hints, note);
  if (!hints.fill.empty() && layout.array.type != untyped)
    layout.array.fill = elementFromText(layout.array.type, hints.fill);
  return layout;
}

Dimensions pieceShape(const Dimensions& dimensions, uint64_t mostElements) {
  Dimensions shape;
  for (auto side = dimensions.rbegin(); side != dimensions.rend(); ++side) {
    shape.insert(shape.begin(), std::min(*side, mostElements));
    if (*side > mostElements) break;
    mostElements /= *side;
  }
  return shape.empty() ? Dimensions{mostElements} : shape;
}

}  // namespace packscope::pst
