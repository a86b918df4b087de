#pragma once

// A released path: see README.md in this folder.
#include "tilescope/analysis/live_items.hpp"
#include "tilescope/analysis/liveness/liveness.hpp"
#include "tilescope/analysis/series.hpp"
#include "tilescope/analysis/sources.hpp"
#include "tilescope/core/table.hpp"
#include "tilescope/present/liveness_chart.hpp"
#include "tilescope/present/liveness_tables.hpp"
