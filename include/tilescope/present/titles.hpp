#pragma once

#include "tilescope/analysis/attribution/sources.hpp"
#include "tilescope/analysis/trace/ledger.hpp"

namespace tilescope {

/// "Useful compute"
std::string_view title_of(Cause cause);
/// "optimiser state"
std::string_view title_of(TensorRole role);
/// "PopTorch"
std::string_view title_of(Framework framework);

}  // namespace tilescope
