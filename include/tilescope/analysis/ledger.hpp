#pragma once

// A released path: see README.md in this folder.
#include "tilescope/analysis/overview.hpp"
#include "tilescope/analysis/timeline.hpp"
#include "tilescope/analysis/trace/ledger.hpp"
#include "tilescope/present/insights.hpp"
#include "tilescope/present/titles.hpp"
#include "tilescope/present/trace_facts.hpp"
#include "tilescope/present/trace_tables.hpp"
