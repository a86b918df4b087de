#include "analysis/name_groups.hpp"

#include <re2/re2.h>

#include <array>
#include <memory>
#include <stdexcept>

namespace tilescope {

std::function<std::string(const std::string&)> name_grouper(std::optional<std::size_t> depth,
                                                            const std::string& pattern) {
  if (pattern.empty()) {
    return [depth](const std::string& name) {
      std::size_t end = depth ? 0 : std::string::npos;
      for (std::size_t part = 0; end != std::string::npos && part < *depth; ++part)
        end = name.find('/', end + 1);
      return name.substr(0, end);
    };
  }
  const auto compiled = std::make_shared<RE2>(pattern, RE2::Quiet);
  if (!compiled->ok())
    throw std::invalid_argument("The regular expression is not valid: " + compiled->error());
  return [compiled](const std::string& name) {
    std::array<re2::StringPiece, 2> found;
    const int wanted = compiled->NumberOfCapturingGroups() > 0 ? 2 : 1;
    if (!compiled->Match(name, 0, name.size(), RE2::UNANCHORED, found.data(), wanted))
      return std::string("(no match)");
    return std::string(found[1].empty() ? found[0] : found[1]);
  };
}

}  // namespace tilescope
