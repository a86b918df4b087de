#include "support/made_up_logs.hpp"

namespace tilescope::test {

std::string encode_log(const std::vector<Record>& records) {
  std::string log;
  for (const Record& record : records) {
    std::string bytes(16, '\0');
    const auto put = [&](unsigned lowest, unsigned highest, std::uint64_t value) {
      for (unsigned bit = lowest; bit <= highest; ++bit, value /= 2)
        bytes[bit / 8] = static_cast<char>(static_cast<unsigned char>(bytes[bit / 8]) |
                                           ((value % 2) << (bit % 8)));
    };
    put(123, 127, record.engine);
    put(99, 122, record.start);
    put(81, 98, record.cycles);
    put(56, 56, record.store ? 1 : 0);
    log += bytes;
  }
  return log;
}

}  // namespace tilescope::test
