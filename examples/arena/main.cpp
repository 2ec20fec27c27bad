// Arena: a small top-down game, paced by the director. pacing.cpp is the part to read first.
#include "autoplay.hpp"
#include "drawing.hpp"
#include "options.hpp"

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <thread>

namespace {

constexpr double frame_seconds = 1.0 / 60;
volatile std::sig_atomic_t stopping = 0;

void print_command(const director::command &command) {
    if (command.type == DIRECTOR_SPAWN)
        std::printf("%7.1f spawn %s %u\n", command.time, command.kind, command.slot);
    else if (command.type == DIRECTOR_DESPAWN)
        std::printf("%7.1f despawn %s %u\n", command.time, command.kind, command.slot);
    else if (command.type == DIRECTOR_PHASE)
        std::printf("%7.1f phase %s\n", command.time, command.to);
    else if (command.type == DIRECTOR_SIGNAL)
        std::printf("%7.1f signal %s\n", command.time, command.name);
}

// Says how many frames of the game are due, whatever the rate of the display.
class frame_clock {
public:
    int wait() {
        std::this_thread::sleep_until(next_);
        const auto now = clock::now();
        next_ = std::max(next_, now - 5 * frame_); // after a hitch, the lost time is dropped
        const auto due = 1 + (now - next_) / frame_;
        next_ += due * frame_;
        return static_cast<int>(due);
    }

private:
    using clock = std::chrono::steady_clock;
    const clock::duration frame_ =
        std::chrono::duration_cast<clock::duration>(std::chrono::duration<double>(frame_seconds));
    clock::time_point next_ = clock::now();
};

class session {
public:
    explicit session(const options &chosen)
        : options_(chosen), screen_(!chosen.headless), world_(chosen.mode, chosen.pacing.seed) {}

    // Gives what went wrong, if anything did.
    std::optional<std::string> run() {
        if (!screen_)
            return std::string("cannot open a window (try --headless): ") + SDL_GetError();
        if (auto fault = pacing_.start(options_.pacing, world_))
            return fault;
        std::printf("Seed %llu. Edit %s while you play, or run: director console --connect %d\n",
                    static_cast<unsigned long long>(options_.pacing.seed),
                    options_.pacing.rules.c_str(), pacing_.port());
        play();
        std::printf("Round %d, %d kills, health %d\n", world_.round, world_.kills,
                    world_.player.health);
        draw();
        if (!options_.screenshot.empty() && !screen_.save_bmp(options_.screenshot))
            return options_.screenshot + ": " + SDL_GetError();
        return std::nullopt;
    }

private:
    bool is_over() const { return stopping || frames_ * frame_seconds >= options_.seconds; }

    void play() {
        frame_clock clock;
        while (!is_over()) {
            std::fflush(stdout);
            const int due = options_.fast ? 60 : clock.wait();
            if (!options_.headless)
                read_devices();
            for (int i = 0; i < due && !is_over(); i++)
                advance();
            if (!options_.headless) {
                draw();
                screen_.present();
            }
        }
    }

    void advance() {
        director::match &match = pacing_.match();
        if (!match.paused()) {
            const bool playing = world_.ending <= 0;
            world_.update(options_.autoplay ? bot_.decide(world_) : input_, frame_seconds);
            if (playing && world_.ending > 0)
                std::printf("%7.1f %s\n", match.time(), world_.banner.c_str());
            frames_++;
        }
        input_.swap = input_.heal = false;
        pacing_.update(world_, frame_seconds);
        overlay_.sample(match);
        if (options_.headless)
            std::for_each(match.commands().begin(), match.commands().end(), print_command);
    }

    void press(SDL_Scancode key) {
        input_.swap = input_.swap || key == SDL_SCANCODE_Q;
        input_.heal = input_.heal || key == SDL_SCANCODE_F;
        if (key == SDL_SCANCODE_TAB)
            options_.overlay = !options_.overlay;
        else if (key == SDL_SCANCODE_P)
            pacing_.match().pause(!pacing_.match().paused());
        else if (key == SDL_SCANCODE_ESCAPE)
            stopping = 1;
    }

    void read_devices() {
        bool clicked = false; // a click can begin and end between two frames
        for (SDL_Event event; SDL_PollEvent(&event);) {
            if (event.type == SDL_QUIT)
                stopping = 1;
            else if (event.type == SDL_KEYDOWN && !event.key.repeat)
                press(event.key.keysym.scancode);
            else if (event.type == SDL_MOUSEBUTTONDOWN && event.button.button == SDL_BUTTON_LEFT)
                clicked = true;
        }
        const Uint8 *held = SDL_GetKeyboardState(nullptr);
        const auto either = [&](SDL_Scancode a, SDL_Scancode b) {
            return held[a] || held[b] ? 1.0 : 0.0;
        };
        input_.walk = {
            either(SDL_SCANCODE_D, SDL_SCANCODE_RIGHT) - either(SDL_SCANCODE_A, SDL_SCANCODE_LEFT),
            either(SDL_SCANCODE_S, SDL_SCANCODE_DOWN) - either(SDL_SCANCODE_W, SDL_SCANCODE_UP)};
        const Uint32 buttons = SDL_GetMouseState(nullptr, nullptr);
        input_.aim = (screen_.mouse() - view_.centre).angle();
        input_.attack = clicked || (buttons & SDL_BUTTON_LMASK);
        input_.melee = (buttons & SDL_BUTTON_RMASK) || held[SDL_SCANCODE_SPACE];
        input_.use = held[SDL_SCANCODE_E];
    }

    // With the overlay open, the camera draws back to show the whole active area.
    void draw() {
        director::match &match = pacing_.match();
        const director::value area = match.query("settings")["area"];
        const bool open = options_.overlay;
        view_.target = world_.player.position;
        view_.centre =
            vector{canvas::width - (open ? overlay::panel_width : 0.0), canvas::height + 38} * 0.5;
        view_.light = std::max(area["min"].as_number(), 1.0);
        view_.scale = open ? std::clamp(340 / area["radius"].as_number(), 6.0, 36.0) : 36;
        view_.sees_all = open;

        draw_scene(screen_, view_, world_);
        if (open)
            overlay_.draw(screen_, view_, match, pacing_.port());
        draw_display(screen_, view_, world_);
        overlay::draw_error(screen_, match);
        if (match.paused())
            screen_.centred_text(view_.centre - vector{0, 120}, "paused", white, 5);
    }

    options options_;
    canvas screen_;
    game world_;
    pacing pacing_;
    autoplay bot_;
    overlay overlay_;
    camera view_;
    controls input_;
    uint64_t frames_ = 0;
};

} // namespace

int main(int count, char **arguments) {
    options chosen;
    if (const auto fault = read_options({arguments + 1, arguments + count}, chosen)) {
        std::fprintf(stderr, "arena: %s\n%s", fault->c_str(), usage);
        return 2;
    }
    if (chosen.help) {
        std::fputs(usage, stdout);
        return 0;
    }
    for (const int number : {SIGINT, SIGTERM})
        std::signal(number, [](int) { stopping = 1; });
    SDL_SetMainReady();
    const auto fault = session(chosen).run();
    if (fault)
        std::fprintf(stderr, "arena: %s\n", fault->c_str());
    return fault ? 1 : 0;
}
