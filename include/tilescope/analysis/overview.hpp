#pragma once

// A released path: see README.md in this folder.
#include "tilescope/core/table.hpp"
#include "tilescope/present/fact.hpp"
#include "tilescope/present/overview.hpp"
#include "tilescope/present/report_tables.hpp"
