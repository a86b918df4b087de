#pragma once

// A released path: see README.md in this folder.
#include "tilescope/analysis/overview.hpp"
#include "tilescope/analysis/series.hpp"
#include "tilescope/analysis/timeline.hpp"
#include "tilescope/analysis/trace/trace_pictures.hpp"
#include "tilescope/present/cost_series.hpp"
#include "tilescope/present/lanes.hpp"
#include "tilescope/present/trace_facts.hpp"
