#include "support/fixtures.hpp"

namespace tilescope::test {

Json parse_json(std::string_view text) {
  return Json::parse(text);
}

}  // namespace tilescope::test
