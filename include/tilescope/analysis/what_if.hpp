#pragma once

// A released path: see README.md in this folder.
#include "tilescope/analysis/overview.hpp"
#include "tilescope/analysis/series.hpp"
#include "tilescope/analysis/what_if/what_if.hpp"
#include "tilescope/present/insight_tables.hpp"
#include "tilescope/present/insights.hpp"
