#include "canvas.hpp"

#include "font.hpp"

#include <algorithm>

namespace {

SDL_Vertex vertex(vector at, colour fill) {
    return {{static_cast<float>(at.x), static_cast<float>(at.y)},
            {fill.red, fill.green, fill.blue, fill.alpha},
            {}};
}

std::vector<std::pair<vector, colour>> regular_rim(vector centre, double radius, int sides,
                                                   double angle, colour fill) {
    std::vector<std::pair<vector, colour>> rim;
    rim.reserve(sides);
    for (int i = 0; i < sides; i++)
        rim.emplace_back(centre + vector::at_angle(angle + tau * i / sides) * radius, fill);
    return rim;
}

} // namespace

colour colour::faded(double opacity) const {
    return {red, green, blue, static_cast<Uint8>(alpha * std::clamp(opacity, 0.0, 1.0))};
}

colour colour::mixed(colour other, double share) const {
    const auto mix = [&](Uint8 a, Uint8 b) {
        return static_cast<Uint8>(a + (b - a) * std::clamp(share, 0.0, 1.0));
    };
    return {mix(red, other.red), mix(green, other.green), mix(blue, other.blue), alpha};
}

canvas::canvas(bool windowed) {
    if (!windowed) {
        image_ = SDL_CreateRGBSurfaceWithFormat(0, width, height, 32, SDL_PIXELFORMAT_RGB888);
        renderer_ = image_ ? SDL_CreateSoftwareRenderer(image_) : nullptr;
    } else if (SDL_InitSubSystem(SDL_INIT_VIDEO) == 0) {
        window_ = SDL_CreateWindow("Arena", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width,
                                   height, SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
        renderer_ = window_ ? SDL_CreateRenderer(window_, -1, SDL_RENDERER_PRESENTVSYNC) : nullptr;
    }
    if (!renderer_)
        return;
    SDL_RenderSetLogicalSize(renderer_, width, height);
    SDL_SetRenderDrawBlendMode(renderer_, SDL_BLENDMODE_BLEND);
}

canvas::~canvas() {
    if (renderer_)
        SDL_DestroyRenderer(renderer_);
    if (window_)
        SDL_DestroyWindow(window_);
    SDL_FreeSurface(image_);
    SDL_Quit();
}

void canvas::clear(colour fill) {
    SDL_SetRenderDrawColor(renderer_, fill.red, fill.green, fill.blue, 255);
    SDL_RenderClear(renderer_);
}

void canvas::present() {
    SDL_RenderPresent(renderer_);
}

bool canvas::save_bmp(const std::string &path) {
    SDL_Rect view;
    float scale_x, scale_y;
    SDL_RenderGetViewport(renderer_, &view);
    SDL_RenderGetScale(renderer_, &scale_x, &scale_y);
    SDL_Surface *copy = SDL_CreateRGBSurfaceWithFormat(
        0, static_cast<int>(std::ceil(view.w * scale_x)),
        static_cast<int>(std::ceil(view.h * scale_y)), 24, SDL_PIXELFORMAT_BGR24);
    const bool saved = copy &&
                       SDL_RenderReadPixels(renderer_, nullptr, copy->format->format, copy->pixels,
                                            copy->pitch) == 0 &&
                       SDL_SaveBMP(copy, path.c_str()) == 0;
    SDL_FreeSurface(copy);
    return saved;
}

vector canvas::mouse() const {
    int window_x, window_y;
    float x, y;
    SDL_GetMouseState(&window_x, &window_y);
    SDL_RenderWindowToLogical(renderer_, window_x, window_y, &x, &y);
    return {x, y};
}

// Both edges are rounded, rather than the size, so that tiles meet without a seam.
void canvas::box(vector corner, vector size, colour fill) {
    const auto pixel = [](double coordinate) { return static_cast<int>(std::lround(coordinate)); };
    const int left = pixel(corner.x), top = pixel(corner.y);
    const SDL_Rect area = {left, top, pixel(corner.x + size.x) - left,
                           pixel(corner.y + size.y) - top};
    if (area.w <= 0 || area.h <= 0)
        return;
    SDL_SetRenderDrawColor(renderer_, fill.red, fill.green, fill.blue, fill.alpha);
    SDL_RenderFillRect(renderer_, &area);
}

void canvas::line(vector from, vector to, double thickness, colour fill) {
    const vector side = (to - from).unit().sideways() * (thickness / 2);
    const SDL_Vertex corners[] = {vertex(from + side, fill), vertex(to + side, fill),
                                  vertex(to - side, fill), vertex(from - side, fill)};
    const int order[] = {0, 1, 2, 0, 2, 3};
    SDL_RenderGeometry(renderer_, nullptr, corners, 4, order, 6);
}

void canvas::fan(vector centre, colour inner, const std::vector<std::pair<vector, colour>> &rim) {
    std::vector<SDL_Vertex> corners;
    for (size_t i = 0; i < rim.size(); i++) {
        const auto &next = rim[(i + 1) % rim.size()];
        corners.insert(corners.end(), {vertex(centre, inner), vertex(rim[i].first, rim[i].second),
                                       vertex(next.first, next.second)});
    }
    SDL_RenderGeometry(renderer_, nullptr, corners.data(), static_cast<int>(corners.size()),
                       nullptr, 0);
}

void canvas::polygon(vector centre, double radius, int sides, double angle, colour fill) {
    fan(centre, fill, regular_rim(centre, radius, sides, angle, fill));
}

void canvas::glow(vector centre, double radius, colour fill) {
    fan(centre, fill, regular_rim(centre, radius, 24, 0, fill.faded(0)));
}

void canvas::arc(vector centre, double radius, double thickness, colour fill, double from,
                 double turn) {
    const int pieces = std::clamp(static_cast<int>(radius * turn / 6), 6, 180);
    for (int i = 0; i < pieces; i++)
        line(centre + vector::at_angle(from + turn * i / pieces) * radius,
             centre + vector::at_angle(from + turn * (i + 1) / pieces) * radius, thickness, fill);
}

void canvas::text(vector corner, std::string_view words, colour fill, int size) {
    const vector dot = vector{1, 1} * size;
    for (const char letter : words) {
        for (int row = 0; row < 7; row++)
            for (int column = 0; column < 5; column++)
                if (glyph_has_dot(letter, column, row))
                    box(corner + vector{dot.x * column, dot.y * row}, dot, fill);
        corner.x += letter_width * size;
    }
}

void canvas::centred_text(vector top, std::string_view words, colour fill, int size) {
    text({top.x - 0.5 * letter_width * size * words.size(), top.y}, words, fill, size);
}
