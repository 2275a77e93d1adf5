#pragma once

#include <QColor>
#include <QFont>

namespace packscope {

struct Theme {
  bool isDark;
  QColor window;
  QColor surface;
  QColor border;
  QColor grid;
  QColor text;
  QColor muted;
  QColor faint;
  QColor accent;
  QColor danger;
  QColor good;
  bool isGray = false;

  static const Theme& light();
  static const Theme& dark();
  static const Theme& grayscale();  // For print. Shapes and labels tell codecs apart.

  // One of a set that the colour-blind can tell apart, begun from Okabe and Ito's.
  QColor series(unsigned index) const;

  // `color` faded into the surface; at a `strength` of 1 it is itself.
  QColor tinted(const QColor& color, double strength) const;
};

const Theme& currentTheme();

// Restyles the whole application; the first window calls it again once it is built. Widgets that paint
// themselves get a PaletteChange event.
void applyTheme(const Theme& theme);

// For figures in quantity, where kerning takes most of the time to draw.
QFont unkerned(QFont font);
QFont uiFont(int pixelSize, QFont::Weight weight = QFont::Normal);

}  // namespace packscope
