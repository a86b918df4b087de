#include "gui/help/glossary.hpp"

#include <QRegularExpression>

#include "gui/session/preferences.hpp"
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
  // The name of an engine option, such as exchange.enablePrefetch, is not about its first word.
  const bool is_option = label.contains('.') && !label.contains(' ');
  if (is_option || !preferences::help_links) return nullptr;
  const auto found = std::ranges::find_if(
      terms, [&](const Term& term) { return label.contains(term.name, Qt::CaseInsensitive); });
  return found == terms.end() ? nullptr : &*found;
}

}  // namespace tilescope::gui
