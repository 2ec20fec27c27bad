// Levels and routes for C++. Part of <director/director.hpp>.
#ifndef DIRECTOR_LEVEL_HPP
#define DIRECTOR_LEVEL_HPP

#include <director/resources.hpp>

#include <optional>

namespace director {

namespace detail {

// `result` is a reference, so it is read after the call that fills it.
template <class Result> std::optional<Result> given(bool found, const Result &result) noexcept {
    return found ? std::optional<Result>(result) : std::nullopt;
}

} // namespace detail

// A shared reference to an immutable level. An empty one is the open plane.
class level {
public:
    level() noexcept = default;
    // Takes over a reference that the caller holds.
    explicit level(director_level *adopted) noexcept : level_(adopted) {}
    level(const level &other) noexcept : level_(director_level_retain(other.get())) {}
    level(level &&other) noexcept = default;
    level &operator=(level other) noexcept {
        level_.swap(other.level_);
        return *this;
    }

    // Empty on failure, with the cause in `*message`.
    static level from_text(std::string_view name, std::string_view text,
                           std::string *message = nullptr, const director_grid *placing = nullptr) {
        return detail::make<level>(
            message, [&](director_level **made, char *cause, std::size_t capacity) {
                return director_level_from_text(detail::c_string(name), text.data(), text.size(),
                                                placing, made, cause, capacity);
            });
    }

    static level from_recording(std::string_view bytes, std::size_t index = 0,
                                std::string *message = nullptr) {
        return detail::make<level>(
            message, [&](director_level **made, char *cause, std::size_t capacity) {
                return director_level_from_recording(bytes.data(), bytes.size(), index, nullptr,
                                                     made, cause, capacity);
            });
    }

    static level from_recording_file(std::string_view path, std::size_t index = 0,
                                     std::string *message = nullptr) {
        return detail::make<level>(
            message, [&](director_level **made, char *cause, std::size_t capacity) {
                return director_level_from_recording_file(detail::c_string(path), index, nullptr,
                                                          made, cause, capacity);
            });
    }

    static level from_bytes(std::string_view bytes, std::string *message = nullptr) {
        return detail::make<level>(
            message, [&](director_level **made, char *cause, std::size_t capacity) {
                return director_level_from_bytes(bytes.data(), bytes.size(), nullptr, made, cause,
                                                 capacity);
            });
    }

    // The baked level; empty on failure.
    std::string to_bytes() const {
        std::size_t length = 0;
        director_level_to_bytes(get(), nullptr, 0, &length);
        std::string bytes(length, '\0');
        if (director_level_to_bytes(get(), bytes.data(), length, &length) != DIRECTOR_OK)
            bytes.clear();
        return bytes;
    }

    static bool looks_like_baked_level(std::string_view bytes) noexcept {
        return director_looks_like_baked_level(bytes.data(), bytes.size());
    }

    // ---- Reading. Null for an index past the end, or a level of another kind. ----

    const director_grid *get_grid() const noexcept { return director_level_grid(get()); }
    const director_mesh_summary *get_mesh() const noexcept { return director_level_mesh(get()); }
    const director_spot_space *get_spot_space() const noexcept {
        return director_level_spot_space(get());
    }
    const director_marker *marker_at(std::size_t index) const noexcept {
        return director_level_marker(get(), index);
    }
    const director_zone *zone_at(std::size_t index) const noexcept {
        return director_level_zone(get(), index);
    }
    const director_link *link_at(std::size_t index) const noexcept {
        return director_level_link(get(), index);
    }
    const director_spot *spot_at(std::size_t index) const noexcept {
        return director_level_spot(get(), index);
    }
    const director_mesh_link *mesh_link_at(std::size_t index) const noexcept {
        return director_level_mesh_link(get(), index);
    }
    const director_island *island_at(std::size_t index) const noexcept {
        return director_level_island(get(), index);
    }
    const director_polygon *polygon_at(std::size_t index) const noexcept {
        return director_level_polygon(get(), index);
    }
    const director_polygon *polygon_under(const world_point &at,
                                          world_point *ground = nullptr) const noexcept {
        return director_level_polygon_at(get(), at.data(), ground ? ground->data() : nullptr);
    }
    // x, y, z for each corner of a solid triangle.
    std::optional<std::array<double, 9>> triangle_at(std::size_t index) const noexcept {
        std::array<double, 9> corners{};
        return detail::given(director_level_triangle(get(), index, corners.data()), corners);
    }
    std::optional<grid_cell> cell_at(const world_point &at) const noexcept {
        grid_cell found{};
        return detail::given(director_level_cell_at(get(), at[0], at[1], at[2], found.data()),
                             found);
    }
    // On foot; empty if there is no way.
    std::optional<double> distance(const grid_cell &from, const grid_cell &to) const noexcept {
        double walk = 0;
        const status result = director_level_distance(get(), from.data(), to.data(), &walk);
        return detail::given(result == DIRECTOR_OK, walk);
    }
    // These three are negative with no start or no way.
    double flow(const grid_cell &at) const noexcept {
        return director_level_flow(get(), at[0], at[1], at[2]);
    }
    double flow_at(const world_point &at) const noexcept {
        return director_level_flow_at(get(), at[0], at[1], at[2]);
    }
    double length() const noexcept { return director_level_length(get()); }
    bool sees(const world_point &from, const world_point &to) const noexcept {
        return director_level_sees(get(), from.data(), to.data());
    }
    uint64_t hash() const noexcept { return director_level_hash(get()); }

    explicit operator bool() const noexcept { return level_ != nullptr; }
    director_level *get() const noexcept { return level_.get(); }

private:
    handle<director_level, director_level_release> level_;
};

// The first failure sticks, and finish() reports it.
class level_builder {
public:
    explicit level_builder(const director_grid &cells) noexcept {
        director_level_builder *builder = nullptr;
        director_level_begin(&cells, &builder, refusal_, sizeof refusal_);
        builder_.reset(builder);
    }
    explicit level_builder(const director_spot_space &space) noexcept {
        director_level_builder *builder = nullptr;
        director_level_begin_spots(&space, &builder, refusal_, sizeof refusal_);
        builder_.reset(builder);
    }
    explicit level_builder(const director_mesh_space &space) noexcept {
        director_level_builder *builder = nullptr;
        director_level_begin_mesh(&space, &builder, refusal_, sizeof refusal_);
        builder_.reset(builder);
    }
    status add_polygons(const director_geometry &added) noexcept {
        return director_level_add_polygons(builder_.get(), &added);
    }
    status add_solids(const director_geometry &added) noexcept {
        return director_level_add_solids(builder_.get(), &added);
    }
    status add(const director_mesh_link &added) noexcept {
        return director_level_add_mesh_link(builder_.get(), &added);
    }
    status add(const director_spot &added) noexcept {
        return director_level_add_spot(builder_.get(), &added);
    }
    status add(const director_marker &added) noexcept {
        return director_level_add_marker(builder_.get(), &added);
    }
    status add(const director_zone &added) noexcept {
        return director_level_add_zone(builder_.get(), &added);
    }
    status add(const director_link &added) noexcept {
        return director_level_add_link(builder_.get(), &added);
    }
    director_level_builder *get() const noexcept { return builder_.get(); }
    // Empty on failure, with the cause in `*message`. The builder is spent either way.
    level finish(std::string *message = nullptr) {
        if (*refusal_ && message)
            *message = refusal_;
        if (*refusal_)
            return {};
        return detail::make<level>(
            message, [&](director_level **made, char *cause, std::size_t capacity) {
                return director_level_finish(builder_.release(), made, cause, capacity);
            });
    }

private:
    handle<director_level_builder, director_level_discard> builder_;
    char refusal_[256] = "";
};

// The result of match::find_route. Reuse one for many searches.
class route {
public:
    explicit route(const director_allocator *allocator = nullptr) noexcept
        : route_(director_route_create(allocator)) {}
    // Null past the end.
    const director_waypoint *at(std::size_t index) const noexcept {
        return director_route_at(get(), index);
    }
    explicit operator bool() const noexcept { return route_ != nullptr; }
    director_route *get() const noexcept { return route_.get(); }

private:
    handle<director_route, director_route_destroy> route_;
};

} // namespace director

#endif
