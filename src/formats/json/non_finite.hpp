#pragma once

#include <string>

namespace tilescope::formats {

/// Python writes NaN and Infinity bare, though JSON has no such values. This makes them text.
class NonFiniteQuoter {
 public:
  /// Takes a document piece by piece. The end of one piece may move to the start of the next.
  void quote(std::string& piece, bool last);

 private:
  bool in_string_ = false;
  std::string held_back_;
};

}  // namespace tilescope::formats
