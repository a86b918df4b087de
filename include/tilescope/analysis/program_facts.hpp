#pragma once

// A released path: see README.md in this folder.
#include "tilescope/analysis/overview.hpp"
#include "tilescope/analysis/series.hpp"
#include "tilescope/present/program_facts.hpp"
#include "tilescope/present/program_tables.hpp"
