#pragma once

class QMenu;
class QWidget;

namespace packscope {

void fillHelpMenu(QMenu& menu, QWidget* window);

}  // namespace packscope
