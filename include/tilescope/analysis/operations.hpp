#pragma once

// A released path: see README.md in this folder.
#include "tilescope/analysis/attribution.hpp"
#include "tilescope/analysis/attribution/operations.hpp"
#include "tilescope/analysis/series.hpp"
#include "tilescope/core/table.hpp"
#include "tilescope/present/cost_series.hpp"
#include "tilescope/present/operation_tables.hpp"
