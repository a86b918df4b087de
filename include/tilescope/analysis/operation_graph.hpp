#pragma once

// A released path: see README.md in this folder.
#include "tilescope/analysis/graph/operation_graph.hpp"
#include "tilescope/analysis/operations.hpp"
#include "tilescope/present/operation_tables.hpp"
