#pragma once

// A released path: see README.md in this folder.
#include "tilescope/core/table.hpp"
#include "tilescope/present/scope_tables.hpp"
