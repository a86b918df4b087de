#include <fmt/core.h>

#include <sstream>

#include "formats/sigmastar/console_text.hpp"
#include "formats/sigmastar/sigmastar.hpp"
#include "tilescope/core/part.hpp"

namespace tilescope::formats::sigmastar {

std::vector<std::string> read_operator_types(const File& file) {
  std::vector<std::string> types = read_model_operators(file);
  if (!types.empty()) return types;
  // A row is "0 CONV_2D 7.880%". A saved console has prompts and other tables around them.
  for (const std::string& line : read_console_lines(file)) {
    std::istringstream words(line);
    std::size_t index = 0;
    std::string type, share, more;
    if (!(words >> index >> type >> share) || !share.ends_with('%') || words >> more) continue;
    // The table was printed again.
    if (index == 0) types.clear();
    if (index != types.size())
      throw_unreadable(file.display_path(),
                       fmt::format("has operator {} where {} should be", index, types.size()),
                       "Save the whole table again.");
    types.push_back(std::move(type));
  }
  return types;
}

}  // namespace tilescope::formats::sigmastar
