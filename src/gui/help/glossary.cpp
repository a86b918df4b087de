#include "gui/help/glossary.hpp"

#include <QFile>
#include <QRegularExpression>

#include "gui/widgets/preferences.hpp"

namespace tilescope::gui {
namespace {

std::vector<Term> read_terms() {
  QFile file(":/docs/glossary.md");
  const QString text =
      file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
  std::vector<Term> terms;
  for (const QRegularExpressionMatch& match :
       QRegularExpression(R"(### (.+)\n([^#]+))").globalMatch(text))
    terms.push_back({match.captured(1), match.captured(2).simplified().remove('`')});
  std::ranges::stable_sort(terms, std::greater(),
                           [](const Term& term) { return term.name.size(); });
  return terms;
}

}  // namespace

const Term* term_in(const QString& label) {
  static const std::vector<Term> terms = read_terms();
  const auto found = std::ranges::find_if(
      terms, [&](const Term& term) { return label.contains(term.name, Qt::CaseInsensitive); });
  return found == terms.end() || !preferences::help_links ? nullptr : &*found;
}

}  // namespace tilescope::gui
