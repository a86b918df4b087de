#pragma once

#include "cli/result.hpp"
#include "tilescope/model/layer_log.hpp"

namespace tilescope::cli {

Json printouts_json(const std::vector<ModelPrintout>& models);

}  // namespace tilescope::cli
