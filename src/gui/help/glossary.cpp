#include "gui/help/glossary.hpp"

#include <QRegularExpression>

#include "gui/widgets/preferences.hpp"
#include "gui/widgets/theme.hpp"

namespace tilescope::gui {
namespace {

std::vector<Term> read_terms() {
  const QString text = QString::fromUtf8(resource("docs/glossary.md"));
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
  // The name of an engine option, such as exchange.enablePrefetch, is not about its first word.
  return found == terms.end() || (label.contains('.') && !label.contains(' ')) ||
                 !preferences::help_links
             ? nullptr
             : &*found;
}

}  // namespace tilescope::gui
