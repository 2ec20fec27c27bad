// The command line.
#pragma once

#include "pacing.hpp"

struct options {
    ::mode mode = mode::shooter;
    pacing_options pacing;
    uint32_t seconds = UINT32_MAX;
    std::string screenshot;
    bool autoplay = false, headless = false, fast = false, overlay = false, help = false;
};

extern const char usage[];

// Gives what is wrong with the arguments, if anything is.
std::optional<std::string> read_options(const std::vector<std::string> &arguments, options &chosen);
