#pragma once

#include "sample/context_writer.hpp"
#include "sample/plan.hpp"

namespace tilescope::sample {

/// The model of model_source.hpp: forward, backward and update, as PopTorch would hand it down.
Plan plan_transformer(const SampleOptions& options, ContextWriter& contexts);

}  // namespace tilescope::sample
