#pragma once

#include <QObject>

#include "core/transfer/route.h"
#include "ui/models/messages.h"

namespace packscope {

// The route to the remote GPU that all pages use, and the links on offer.
class RouteChoice : public QObject {
  Q_OBJECT

 public:
  explicit RouteChoice(Messages& messages) : messages_(messages) {}

  Messages& messages() const { return messages_; }
  const Route& route() const { return route_; }
  void setRoute(Route route);
  void setLink(Link link);

  const std::vector<Link>& links() const { return links_; }
  void loadLinks();
  void keepLink(const Link& link);
  void forgetLink(const std::string& name);

 signals:
  void changed();
  void linksChanged();

 private:
  void editLinks(const std::function<void()>& edit, const std::string& thenChoose);

  Messages& messages_;
  Route route_;
  std::vector<Link> links_{linkPresets().begin(), linkPresets().end()};
};

}  // namespace packscope
