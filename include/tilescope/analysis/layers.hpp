#pragma once

// A released path: see README.md in this folder.
#include "tilescope/analysis/layers/layers.hpp"
#include "tilescope/analysis/overview.hpp"
#include "tilescope/present/layer_facts.hpp"
#include "tilescope/present/layer_tables.hpp"
