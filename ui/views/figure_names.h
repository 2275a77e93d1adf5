#pragma once

#include "ui/views/view_options.h"

// Hides, renames and moves the parts of a figure by their names, which hold when it is measured again. Each
// returns whether the figure has that name.
namespace packscope {

// For --hide, beside the names of marks.
constexpr const char* legendName = "legend";
constexpr const char* noticeName = "notice";

bool hideNamed(Figure& figure, const QString& lowercaseName);
bool moveLabel(Figure& figure, const LabelMove& move);
// A name changes wherever it stands whole, as in the title, and a codec's in each of its configurations. The
// notice and the caption stay as they are.
std::vector<bool> relabel(Figure& figure, const std::vector<NewName>& labels);

// The names that those take for a mark, and for its label.
QString nameOfMark(const Figure& figure, const Plot& plot, LabelOwner owner);
QString nameToMove(const Plot& plot, LabelOwner owner);
QString nameToRelabel(const Figure& figure, const Plot& plot, LabelOwner owner);

}  // namespace packscope
