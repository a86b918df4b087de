#pragma once

#include <QLineEdit>

#include "gui/session/session.hpp"

namespace tilescope::gui {

/// Shows the selected tiles and IPUs, and takes new ones as text.
class ScopeEntry : public QLineEdit {
  Q_OBJECT

 public:
  explicit ScopeEntry(Session& session);

 private:
  void show_selection();
  void apply();

  Session& session_;
};

/// "Tile 5", "Tile 5 and IPU 1", or "3 selected".
QString scopes_title(const std::vector<Scope>& scopes);

}  // namespace tilescope::gui
