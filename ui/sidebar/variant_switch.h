#pragma once

#include <QWidget>

#include "ui/models/codec_selection.h"

namespace packscope {

// One switch that adds variants of the ticked codecs, and a menu of their steps.
QWidget* makeVariantSwitch(CodecSelection& selection);

}  // namespace packscope
