#include "ui/style/theme.h"

#include <QApplication>
#include <QFile>
#include <QPalette>
#include <QProxyStyle>
#include <array>
#include <utility>

namespace packscope {
namespace {

const Theme* current = &Theme::light();

// Qt 6.4 paints a ticked item's icon once for the style sheet and once for the style beneath. The two
// coincide only if both give the box the same size.
class BaseStyle : public QProxyStyle {
 public:
  BaseStyle() : QProxyStyle("Fusion") {}

  int pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const override {
    return metric == PM_IndicatorWidth || metric == PM_IndicatorHeight
               ? 16
               : QProxyStyle::pixelMetric(metric, option, widget);
  }
};

QPalette paletteOf(const Theme& theme) {
  QPalette palette(theme.surface, theme.window);
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText,
                          QPalette::HighlightedText}) {
    palette.setColor(role, theme.text);
    palette.setColor(QPalette::Disabled, role, theme.faint);
  }
  palette.setColor(QPalette::Base, theme.surface);
  palette.setColor(QPalette::ToolTipBase, theme.surface);
  palette.setColor(QPalette::AlternateBase, theme.tinted(theme.text, 0.025));
  palette.setColor(QPalette::Highlight, theme.tinted(theme.accent, 0.3));
  palette.setColor(QPalette::PlaceholderText, theme.faint);
  palette.setColor(QPalette::Link, theme.accent);
  return palette;
}

QString styleSheetOf(const Theme& theme) {
  QFile file(":/theme.qss");
  if (!file.open(QIODevice::ReadOnly)) qFatal("the style sheet is not among the resources");
  QString sheet = file.readAll();
  // A name comes before any that it starts with.
  const std::initializer_list<std::pair<const char*, QColor>> colors{
      {"@surface", theme.surface},
      {"@border", theme.border},
      {"@text", theme.text},
      {"@muted", theme.muted},
      {"@faint", theme.faint},
      {"@good", theme.good},
      {"@accent", theme.accent},
      {"@fill", Theme::light().accent},
      {"@focus", theme.tinted(theme.accent, 0.45)},
      {"@tint", theme.tinted(theme.accent, 0.14)},
      {"@dangerTint", theme.tinted(theme.danger, 0.12)},
      {"@danger", theme.danger}};
  for (const auto& [name, color] : colors) sheet.replace(name, color.name());
  return sheet;
}

}  // namespace

const Theme& Theme::light() {
  static const Theme theme{.isDark = false,
                           .window = 0xF2F4F8,
                           .surface = 0xFFFFFF,
                           .border = 0xD9DFE8,
                           .grid = 0xEBEEF3,
                           .text = 0x1B2430,
                           .muted = 0x566172,
                           .faint = 0x97A1B0,
                           .accent = 0x2563EB,
                           .danger = 0xC62A2F,
                           .good = 0x0B7F5B};
  return theme;
}

const Theme& Theme::dark() {
  static const Theme theme{.isDark = true,
                           .window = 0x10141A,
                           .surface = 0x1A2029,
                           .border = 0x323C4A,
                           .grid = 0x262E3A,
                           .text = 0xE8ECF2,
                           .muted = 0xA3AEBD,
                           .faint = 0x687486,
                           .accent = 0x6AA5FF,
                           .danger = 0xFF7B7F,
                           .good = 0x3DD6A3};
  return theme;
}

const Theme& Theme::grayscale() {
  static const Theme theme{.isDark = false,
                           .window = 0xF4F4F4,
                           .surface = 0xFFFFFF,
                           .border = 0xCCCCCC,
                           .grid = 0xEAEAEA,
                           .text = 0x111111,
                           .muted = 0x555555,
                           .faint = 0x999999,
                           .accent = 0x222222,
                           .danger = 0x111111,
                           .good = 0x444444,
                           .isGray = true};
  return theme;
}

QColor Theme::series(unsigned index) const {
  if (isGray) return std::array<QRgb, 4>{0x000000, 0x484848, 0x8C8C8C, 0x686868}.at(index % 4);
  static constexpr std::array<QRgb, 11> onLight{0x0072B2, 0xD55E00, 0xC98A00, 0x00906A, 0xBF5F96, 0x5B3FBF,
                                                0x86622B, 0x6B7685, 0xC2184B, 0x728200, 0x128C9E};
  static constexpr std::array<QRgb, 11> onDark{0x4FB0F0, 0xFF8A4C, 0xF5C84A, 0x35CFA0, 0xE896C6, 0xA897FF,
                                               0xC9AE82, 0x9AA6B6, 0xFF5C7F, 0xB9D14A, 0x5EE0E6};
  return (isDark ? onDark : onLight).at(index % onLight.size());
}

QColor Theme::tinted(const QColor& color, double strength) const {
  const auto mix = [strength](int base, int top) { return qRound(base + (top - base) * strength); };
  return {mix(surface.red(), color.red()), mix(surface.green(), color.green()),
          mix(surface.blue(), color.blue())};
}

const Theme& currentTheme() { return *current; }

void applyTheme(const Theme& theme) {
  current = &theme;
  static bool hasStyle = false;
  if (!std::exchange(hasStyle, true)) {
    QApplication::setStyle(new BaseStyle);
    QFont font = uiFont(13);
    font.setHintingPreference(QFont::PreferDefaultHinting);
    QApplication::setFont(font);
  }
  QApplication::setPalette(paletteOf(theme));
  // With a sheet, Qt styles a widget again each time that it gets a parent, which triples the time to build a
  // window.
  if (QApplication::topLevelWidgets().isEmpty()) return;
  if (const QString sheet = styleSheetOf(theme); sheet != qApp->styleSheet()) qApp->setStyleSheet(sheet);
}

QFont unkerned(QFont font) {
  font.setStyleStrategy(static_cast<QFont::StyleStrategy>(font.styleStrategy() | QFont::PreferNoShaping));
  return font;
}

QFont uiFont(int pixelSize, QFont::Weight weight) {
  QFont font("Inter");
  font.setStyleHint(QFont::SansSerif);
  font.setPixelSize(pixelSize);
  font.setWeight(weight);
  // Unhinted text keeps its width when an export scales it.
  font.setHintingPreference(QFont::PreferNoHinting);
  font.setStyleStrategy(QFont::NoSubpixelAntialias);
  return font;
}

}  // namespace packscope
