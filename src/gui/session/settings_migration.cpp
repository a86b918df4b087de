#include "gui/session/settings_migration.hpp"

#include <QHash>
#include <QRegularExpression>

#include "gui/session/settings.hpp"

namespace tilescope::gui::settings {

QString key_of_stored_title(const QString& table, const QString& title) {
  // These are the titles of format 1. They stay as they are when a column's title changes.
  static const QHash<QString, QString> keys{
      {"Variable", "name"},
      {"Section", "name"},
      {"Symbol", "name"},
      {"Compute set", "name"},
      {"Vertex type", "name"},
      {"Exchange", "name"},
      {"Memory", "name"},
      {"Stream", "name"},
      {"Program", "name"},
      {"Step", "name"},
      {"Figure", "name"},
      {"Option", "name"},
      {"Size", "bytes"},
      {"Total", "bytes"},
      {"Code", "code_bytes"},
      {"Variables", "variable_bytes"},
      {"Measure", "category"},
      {"Cycles (measured)", "cycles"},
      {"Compute cycles (est.)", "estimated_compute_cycles"},
      {"Exchange cycles (est.)", "estimated_exchange_cycles"},
      {"FLOPs (est.)", "estimated_flops"},
      {"Layer", "index"},
      {"Of the run", "share"},
      {"Bound by", "bound"},
      {"Cycles to gain", "overlap_gain"},
      {"Live peak after", "new_live_peak"},
      {"Live peak today", "live_peak"},
      {"Today's gaps", "gaps"},
      {"Change", "delta"},
      {"Change (cycles)", "delta"},
      {"Name in A, if another", "name_in_a"},
  };
  if (table == "operations" && title == "Operation") return "name";
  if (table == "findings" && title == "Kind") return "severity";
  // The other keys spell their titles, such as tile_5_less_tile_3 for "Tile 5 − Tile 3".
  static const QRegularExpression separators("[^a-z0-9]+");
  return keys.value(title, title.toLower().replace("−", "less").replace(separators, "_"));
}

void migrate(QSettings& settings) {
  if (settings.value("format_version", 1).toInt() >= format_version) return;
  settings.beginGroup("hidden_columns");
  for (const QString& table : settings.childKeys()) {
    QStringList keys;
    for (const QString& title : settings.value(table).toStringList())
      keys.append(key_of_stored_title(table, title));
    settings.setValue(table, keys);
  }
  settings.endGroup();
  settings.setValue("format_version", format_version);
}

}  // namespace tilescope::gui::settings
