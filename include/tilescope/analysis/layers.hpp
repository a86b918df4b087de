#pragma once

// A released path: see README.md in this folder.
#include "tilescope/analysis/layers/layers.hpp"
#include "tilescope/analysis/overview.hpp"
#include "tilescope/present/chrome_trace.hpp"
#include "tilescope/present/insights.hpp"
#include "tilescope/present/lanes.hpp"
#include "tilescope/present/layer_facts.hpp"
#include "tilescope/present/layer_tables.hpp"
