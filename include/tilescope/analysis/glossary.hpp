#pragma once

// A released path: see README.md in this folder.
#include "tilescope/analysis/memory/glossary.hpp"
#include "tilescope/present/insights.hpp"
