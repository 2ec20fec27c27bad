// The walls: what can be walked on and seen through, and the way around them.
#pragma once

#include "vector.hpp"

#include <vector>

struct cell {
    bool blocked = true, opaque = true;
};

class terrain {
public:
    terrain() = default;
    terrain(int columns, int rows) : width(columns), height(rows), cells(columns * rows) {}

    int width = 0, height = 0;
    std::vector<cell> cells; // row by row

    // -1 off the map.
    int index(vector point) const;
    // Off the map is a wall.
    cell at(vector point) const;
    // Where a body ends up when it tries to move, sliding along what is in its way.
    vector slide(vector from, vector by, double radius) const;
    // How far a look goes along a unit direction, up to `most`.
    double sight(vector from, vector direction, double most) const;
    bool sees(vector from, vector to) const;
    bool fits(vector point, double radius) const;
};

// The way to one goal from everywhere.
class route {
public:
    // Cheap while the goal stays in the same cell.
    void aim(const terrain &ground, vector goal);
    // The unit direction to walk in.
    vector heading(const terrain &ground, vector from) const;
    bool reaches(const terrain &ground, vector from) const;

private:
    int steps_from(const terrain &ground, vector point) const;

    std::vector<int> steps_;
    vector goal_;
    int goal_index_ = -1;
};
