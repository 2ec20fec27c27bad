// A bot at the controls, for tests and screenshots.
#pragma once

#include "game.hpp"

class autoplay {
public:
    controls decide(const game &world);

private:
    vector choose_goal(const game &world);

    route to_goal_;
    int round_ = 0;
    size_t vein_ = 0;
};
