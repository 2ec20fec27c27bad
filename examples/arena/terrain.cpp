#include "terrain.hpp"

#include <algorithm>
#include <climits>

namespace {

constexpr vector sides[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
constexpr vector corners[] = {{1, 1}, {-1, 1}, {1, -1}, {-1, -1}};

vector centre_of(vector point) {
    return {std::floor(point.x) + 0.5, std::floor(point.y) + 0.5};
}

// The distance along a ray to the next cell boundary on one axis.
double to_boundary(double position, double direction) {
    if (direction == 0)
        return HUGE_VAL;
    return (std::floor(position) + (direction > 0 ? 1 : 0) - position) / direction;
}

} // namespace

int terrain::index(vector point) const {
    if (point.x < 0 || point.y < 0 || point.x >= width || point.y >= height)
        return -1;
    return static_cast<int>(point.y) * width + static_cast<int>(point.x);
}

cell terrain::at(vector point) const {
    const int found = index(point);
    return found < 0 ? cell{} : cells[found];
}

bool terrain::fits(vector point, double radius) const {
    return std::none_of(std::begin(corners), std::end(corners),
                        [&](vector corner) { return at(point + corner * radius).blocked; });
}

vector terrain::slide(vector from, vector by, double radius) const {
    if (fits({from.x + by.x, from.y}, radius))
        from.x += by.x;
    if (fits({from.x, from.y + by.y}, radius))
        from.y += by.y;
    return from;
}

double terrain::sight(vector from, vector direction, double most) const {
    double reached = 0;
    while (reached < most) {
        const vector point = from + direction * reached;
        reached += std::min(to_boundary(point.x, direction.x), to_boundary(point.y, direction.y));
        reached += 1e-6;
        if (at(from + direction * reached).opaque)
            break;
    }
    return std::min(reached, most);
}

bool terrain::sees(vector from, vector to) const {
    const double apart = distance(from, to);
    return index(from) == index(to) || sight(from, (to - from).unit(), apart) >= apart;
}

void route::aim(const terrain &ground, vector goal) {
    goal_ = goal;
    if (ground.index(goal) == goal_index_ || ground.index(goal) < 0)
        return;
    goal_index_ = ground.index(goal);
    steps_.assign(ground.cells.size(), INT_MAX);
    steps_[goal_index_] = 0;
    std::vector<vector> frontier = {centre_of(goal)};
    for (size_t next = 0; next < frontier.size(); next++) {
        const vector here = frontier[next];
        for (const vector side : sides) {
            if (ground.at(here + side).blocked || reaches(ground, here + side))
                continue;
            steps_[ground.index(here + side)] = steps_[ground.index(here)] + 1;
            frontier.push_back(here + side);
        }
    }
}

int route::steps_from(const terrain &ground, vector point) const {
    return steps_.empty() || ground.index(point) < 0 ? INT_MAX : steps_[ground.index(point)];
}

bool route::reaches(const terrain &ground, vector from) const {
    return steps_from(ground, from) < INT_MAX;
}

vector route::heading(const terrain &ground, vector from) const {
    if (steps_from(ground, from) == 0)
        return (goal_ - from).unit();
    const vector here = centre_of(from);
    vector best = here;
    const auto consider = [&](vector step) {
        if (steps_from(ground, here + step) < steps_from(ground, best))
            best = here + step;
    };
    for (const vector side : sides)
        consider(side);
    for (const vector corner : corners)
        if (reaches(ground, here + vector{corner.x, 0}) &&
            reaches(ground, here + vector{0, corner.y}))
            consider(corner);
    return (best - from).unit();
}
