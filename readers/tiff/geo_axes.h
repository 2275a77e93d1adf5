#pragma once

#include <tiffio.h>

#include "core/items/item.h"

namespace packscope {

// Of the rows and the columns of the open page, from GeoTIFF's scale and tie point. None without those.
std::vector<ItemAxis> geoAxesOf(TIFF* tiff);

}  // namespace packscope
