#include "gui/widgets/theme.hpp"

#include <QApplication>
#include <QFile>
#include <QIconEngine>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QPainter>
#include <QPalette>
#include <QSvgRenderer>

#include "gui/session/settings.hpp"
#include "gui/widgets/zoom.hpp"

namespace tilescope::gui {
namespace {

Theme& current() {
  static Theme instance;
  return instance;
}

QPalette palette_of(const Theme& colours) {
  QPalette palette(colours.raised, colours.window);
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText,
                          QPalette::HighlightedText, QPalette::ToolTipText}) {
    palette.setColor(role, colours.text);
    palette.setColor(QPalette::Disabled, role, colours.neutral);
  }
  palette.setColor(QPalette::Base, colours.surface);
  palette.setColor(QPalette::AlternateBase, colours.raised);
  palette.setColor(QPalette::ToolTipBase, colours.raised);
  palette.setColor(QPalette::Highlight, colours.selected);
  palette.setColor(QPalette::PlaceholderText, colours.muted);
  palette.setColor(QPalette::Link, colours.accent);
  return palette;
}

class ThemedIconEngine : public QIconEngine {
 public:
  explicit ThemedIconEngine(QByteArray svg) : svg_(std::move(svg)) {}

  [[nodiscard]] QIconEngine* clone() const override { return new ThemedIconEngine(svg_); }
  void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode,
             QIcon::State /*state*/) override {
    const QColor colour = mode == QIcon::Disabled ? theme().neutral : theme().text;
    QSvgRenderer(QByteArray(svg_).replace("currentColor", colour.name().toLatin1()))
        .render(painter, rect);
  }
  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
    QPixmap result(size);
    result.fill(Qt::transparent);
    QPainter painter(&result);
    paint(&painter, result.rect(), mode, state);
    return result;
  }

 private:
  QByteArray svg_;
};

}  // namespace

QColor Theme::series(std::size_t index) const {
  const auto count = static_cast<std::size_t>(palette.size());
  const QColor colour = palette.at(static_cast<qsizetype>(index % count));
  const std::size_t round = index / count % 3;
  if (round == 1)
    return {(colour.red() + 255) / 2, (colour.green() + 255) / 2, (colour.blue() + 255) / 2};
  return round == 0 ? colour : colour.darker(170);
}

QByteArray resource(const QString& path) {
  QFile file(":/" + path);
  return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

const Theme& theme() {
  return current();
}

void apply_theme(ThemeName name) {
  const QJsonObject json =
      QJsonDocument::fromJson(
          resource(name == ThemeName::Dark ? "themes/dark.json" : "themes/light.json"))
          .object();
  const auto colour = [&](const char* key) { return QColor(json[key].toString()); };
  current() = {name,
               colour("window"),
               colour("surface"),
               colour("raised"),
               colour("border"),
               colour("grid"),
               colour("text"),
               colour("muted"),
               colour("accent"),
               colour("selected"),
               colour("good"),
               colour("danger"),
               colour("neutral"),
               {}};
  for (const auto& entry : json["series"].toArray())
    current().palette.append(QColor(entry.toString()));

  QString style = resource("themes/style.qss");
  for (const QString& key : json.keys()) style.replace("@" + key, json[key].toString());
  // Widgets under a style sheet keep their old palette unless the sheet is set again after it.
  qApp->setStyleSheet({});
  QApplication::setPalette(palette_of(current()));
  qApp->setStyleSheet(zoomed_style_sheet(style));
}

void apply_chosen_theme() {
  // The desktop's palette is seen only until the first theme replaces it.
  static const bool dark_desktop = QApplication::palette().window().color().lightness() < 128;
  apply_theme(settings::theme().value_or(dark_desktop ? ThemeName::Dark : ThemeName::Light));
}

QIcon themed_icon(const QString& name) {
  return QIcon(new ThemedIconEngine(resource("icons/" + name + ".svg")));
}

}  // namespace tilescope::gui
