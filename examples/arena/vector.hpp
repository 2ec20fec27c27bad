// A point or direction on the ground, in cells unless it says otherwise.
#pragma once

#include <cmath>

constexpr double tau = 6.283185307179586;

struct vector {
    double x = 0, y = 0;

    static vector at_angle(double angle) { return {std::cos(angle), std::sin(angle)}; }
    vector operator+(vector other) const { return {x + other.x, y + other.y}; }
    vector operator-(vector other) const { return {x - other.x, y - other.y}; }
    vector operator*(double factor) const { return {x * factor, y * factor}; }
    double dot(vector other) const { return x * other.x + y * other.y; }
    double length() const { return std::sqrt(dot(*this)); }
    double angle() const { return std::atan2(y, x); }
    vector sideways() const { return {-y, x}; }
    vector unit() const { return length() > 0 ? *this * (1 / length()) : vector{}; }
};

inline double distance(vector a, vector b) {
    return (a - b).length();
}
