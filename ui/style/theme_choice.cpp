#include "ui/style/theme_choice.h"

#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusPendingReply>
#include <QDBusVariant>

#include "ui/style/theme.h"

namespace packscope {
namespace {

constexpr const char* portal = "org.freedesktop.portal.Desktop";
constexpr const char* portalPath = "/org/freedesktop/portal/desktop";
constexpr const char* settings = "org.freedesktop.portal.Settings";
constexpr const char* appearance = "org.freedesktop.appearance";
constexpr const char* colorScheme = "color-scheme";

enum Preference { NoPreference, PreferDark, PreferLight };

}  // namespace

ThemeChoice::ThemeChoice(QObject* parent)
    : QObject(parent), darkAtStart_(currentTheme().isDark), systemIsDark_(darkAtStart_) {
  QDBusConnection bus = QDBusConnection::sessionBus();
  if (!bus.isConnected()) return;
  qRegisterMetaType<QDBusVariant>();  // Without it Qt 6.4 does not find the slot.
                                      // Naming the sender would make Qt wait for the bus to look it up.
  bus.connect({}, portalPath, settings, "SettingChanged", this,
              SLOT(takeSetting(QString, QString, QDBusVariant)));
  QDBusMessage question = QDBusMessage::createMethodCall(portal, portalPath, settings, "Read");
  question << appearance << colorScheme;
  auto* call = new QDBusPendingCallWatcher(bus.asyncCall(question), this);
  connect(call, &QDBusPendingCallWatcher::finished, this, [this, call] {
    const QDBusPendingReply<QDBusVariant> reply = *call;
    // Read wraps its answer in two variants.
    if (reply.isValid()) takeSetting(appearance, colorScheme, reply.value().variant().value<QDBusVariant>());
    call->deleteLater();
  });
}

void ThemeChoice::setMode(Mode mode) {
  mode_ = mode;
  apply();
  emit modeChanged();
}

void ThemeChoice::takeSetting(const QString& group, const QString& key, const QDBusVariant& value) {
  if (group != appearance || key != colorScheme) return;
  const uint preference = value.variant().toUInt();
  // GNOME says "no preference" for light, and its dark palette at the start came from the preference.
  if (preference == PreferDark) darkAtStart_ = false;
  systemIsDark_ = preference == PreferDark || (preference != PreferLight && darkAtStart_);
  apply();
}

void ThemeChoice::apply() const {
  const bool dark = mode_ == System ? systemIsDark_ : mode_ == Dark;
  if (dark != currentTheme().isDark) applyTheme(dark ? Theme::dark() : Theme::light());
}

}  // namespace packscope
