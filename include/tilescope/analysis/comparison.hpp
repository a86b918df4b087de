#pragma once

// A released path: see README.md in this folder.
#include "tilescope/analysis/comparison/comparison.hpp"
#include "tilescope/analysis/ledger.hpp"
#include "tilescope/analysis/series.hpp"
#include "tilescope/present/check.hpp"
#include "tilescope/present/comparison.hpp"
#include "tilescope/present/comparison_series.hpp"
#include "tilescope/present/comparison_tables.hpp"
#include "tilescope/present/insights.hpp"
#include "tilescope/present/titles.hpp"
