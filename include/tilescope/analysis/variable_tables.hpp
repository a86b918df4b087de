#pragma once

// A released path: see README.md in this folder.
#include "tilescope/analysis/address_space.hpp"
#include "tilescope/analysis/sources.hpp"
#include "tilescope/core/table.hpp"
#include "tilescope/present/memory_tables.hpp"
