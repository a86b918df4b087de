#pragma once

#include "support/fixtures.hpp"

namespace tilescope::test {

struct Record {
  unsigned engine = 0;
  std::uint64_t start = 0;
  std::uint64_t cycles = 0;
  bool store = false;
};

/// A SigmaStar log, set bit by bit as the format's description has it.
std::string encode_log(const std::vector<Record>& records);

/// A fixed.sim with the operators CONV_2D, Fix2Float and GELU, with the field numbers of TensorFlow
/// Lite.
std::string make_model();

}  // namespace tilescope::test
