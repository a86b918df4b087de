#pragma once

#include "tilescope/analysis/layers/layers.hpp"
#include "tilescope/present/fact.hpp"

namespace tilescope {

/// "load", or for a layer that waits, "waits for 1,234 cycles".
std::string bound_text(const Layer& layer);
/// Its operator's tensors and throughput. Empty without a model.
std::vector<Fact> operator_facts(const Layers& layers, const Layer& layer);
std::vector<Fact> layer_facts(const Layers& layers, LayerId id);
/// The chip, the clock, and the time and what bounds it, for the whole log.
std::vector<Fact> log_facts(const Report& report, const Progress& progress = {});
/// What the board and show_img_info.py printed, and the variable buffer that the models can share.
std::vector<Fact> printout_facts(const Report& report, const Progress& progress = {});

}  // namespace tilescope
