#include "readers/tiff/geo_axes.h"

namespace packscope {
namespace {

// How wide the count is depends on whether this libtiff knows the tag.
template <class Number>
std::span<const Number> numbersOfTag(TIFF* tiff, uint32_t tag, TIFFDataType type) {
  const TIFFField* field = TIFFFindField(tiff, tag, TIFF_ANY);
  if (!field || !TIFFFieldPassCount(field) || TIFFFieldDataType(field) != type) return {};
  const Number* numbers = nullptr;
  uint32_t wide = 0;
  uint16_t narrow = 0;
  TIFFFieldReadCount(field) == TIFF_VARIABLE2 ? TIFFGetField(tiff, tag, &wide, &numbers)
                                              : TIFFGetField(tiff, tag, &narrow, &numbers);
  return {numbers, numbers ? wide + narrow : 0};
}

// After a header of four numbers, each key has its id, where its value is, a count and the value.
uint16_t geoKey(TIFF* tiff, uint16_t id) {
  constexpr uint32_t directoryTag = 34735;
  const auto keys = numbersOfTag<uint16_t>(tiff, directoryTag, TIFF_SHORT);
  for (size_t i = 4; i + 3 < keys.size(); i += 4) {
    if (keys[i] == id && keys[i + 1] == 0) return keys[i + 3];
  }
  return 0;
}

}  // namespace

std::vector<ItemAxis> geoAxesOf(TIFF* tiff) {
  constexpr uint32_t scaleTag = 33550, tiePointTag = 33922;
  constexpr uint16_t modelKey = 1024, rasterKey = 1025, unitKey = 3076;
  constexpr uint16_t geographic = 2, pixelIsPoint = 2, metre = 9001;
  const auto scale = numbersOfTag<double>(tiff, scaleTag, TIFF_DOUBLE);
  const auto tie = numbersOfTag<double>(tiff, tiePointTag, TIFF_DOUBLE);
  if (scale.size() < 2 || tie.size() < 6) return {};
  const bool isInDegrees = geoKey(tiff, modelKey) == geographic;
  const std::string length = geoKey(tiff, unitKey) == metre ? "m" : "";
  const double middle = geoKey(tiff, rasterKey) == pixelIsPoint ? 0 : 0.5;
  return {{.name = isInDegrees ? "lat" : "y",
           .unit = isInDegrees ? "°N" : length,
           .heading = ItemAxis::Heading::North,
           .first = tie[4] - (middle - tie[1]) * scale[1],
           .step = -scale[1]},
          {.name = isInDegrees ? "lon" : "x",
           .unit = isInDegrees ? "°E" : length,
           .first = tie[3] + (middle - tie[0]) * scale[0],
           .step = scale[0]}};
}

}  // namespace packscope
