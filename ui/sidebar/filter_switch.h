#pragma once

#include <QWidget>

#include "ui/models/codec_selection.h"

namespace packscope {

// One switch that adds the filtered variants of the ticked codecs, and a menu of which filters.
QWidget* makeFilterSwitch(CodecSelection& selection);

}  // namespace packscope
