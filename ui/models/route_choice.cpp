#include "ui/models/route_choice.h"

#include "core/base/error.h"
#include "core/transfer/user_links.h"
#include "ui/support/background.h"

namespace packscope {

void RouteChoice::setRoute(Route route) {
  try {
    checkRoute(route);
    route_ = std::move(route);
  } catch (const UsageError& wrong) {
    emit messages_.failed(wrong.what());
  }
  emit changed();
}

void RouteChoice::setLink(Link link) {
  route_.link = std::move(link);
  emit changed();
}

void RouteChoice::loadLinks() {
  editLinks([] {}, {});
}

void RouteChoice::keepLink(const Link& link) {
  editLinks([link] { saveLink(link); }, link.name);
}

void RouteChoice::forgetLink(const std::string& name) {
  editLinks([name] { removeLink(name); }, Route().link.name);
}

void RouteChoice::editLinks(const std::function<void()>& edit, const std::string& thenChoose) {
  computeInBackground(
      this,
      [edit] {
        edit();
        return allLinks();
      },
      [this, thenChoose](std::vector<Link> links) {
        links_ = std::move(links);
        // One that is no longer kept as it is has to go by its figures in a command.
        const auto isKept = [this](Link listed) {
          listed.source = route_.link.source;  // A session does not keep it.
          return listed == route_.link;
        };
        if (route_.link.isUsers && std::ranges::none_of(links_, isKept)) {
          route_.link.isUsers = false;
          emit changed();
        }
        emit linksChanged();
        const auto chosen = std::ranges::find(links_, thenChoose, &Link::name);
        if (chosen != links_.end()) setLink(*chosen);
      },
      messages_.showFailure());
}

}  // namespace packscope
