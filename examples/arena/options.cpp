#include "options.hpp"

#include <charconv>

const char usage[] = R"(usage: arena [shooter | survival] [OPTION...]

  --rules DIR        the rule folder; default examples/shooter or examples/survival
  --seed N           default: a new one each time
  --port N           for `director console --connect N`; default: any that is free
  --record FILE      writes a recording for `director replay`
  --overlay          starts with the director's overlay open
  --autoplay         a bot plays
  --headless         no window; the bot plays, and each command is printed
  --fast             does not wait for the clock
  --time SECONDS     stops after this many whole seconds of play
  --screenshot FILE  saves the last frame as a BMP
)";

namespace {

template <class Number> bool read_number(const std::string &text, Number &number) {
    const char *end = text.data() + text.size();
    const auto result = std::from_chars(text.data(), end, number);
    return result.ec == std::errc() && result.ptr == end;
}

bool read_setting(const std::string &name, const std::string &text, options &chosen) {
    const std::map<std::string, std::string *> paths = {{"--rules", &chosen.pacing.rules},
                                                        {"--record", &chosen.pacing.record},
                                                        {"--screenshot", &chosen.screenshot}};
    if (paths.count(name))
        *paths.at(name) = text;
    else if (name == "--seed")
        return read_number(text, chosen.pacing.seed);
    else if (name == "--port")
        return read_number(text, chosen.pacing.port);
    else if (name == "--time")
        return read_number(text, chosen.seconds);
    return paths.count(name) && !text.empty();
}

} // namespace

std::optional<std::string> read_options(const std::vector<std::string> &arguments,
                                        options &chosen) {
    const std::map<std::string, bool *> flags = {{"--autoplay", &chosen.autoplay},
                                                 {"--headless", &chosen.headless},
                                                 {"--fast", &chosen.fast},
                                                 {"--overlay", &chosen.overlay},
                                                 {"--help", &chosen.help}};
    chosen.pacing.seed = std::random_device()();
    for (size_t i = 0; i < arguments.size(); i++) {
        const std::string &word = arguments[i];
        if (word == "shooter" || word == "survival")
            chosen.mode = word == "shooter" ? mode::shooter : mode::survival;
        else if (flags.count(word))
            *flags.at(word) = true;
        else if (i + 1 < arguments.size() && read_setting(word, arguments[i + 1], chosen))
            i++;
        else
            return "\"" + word + "\" is unknown, or lacks a valid value";
    }
    if (chosen.pacing.rules.empty())
        chosen.pacing.rules =
            std::string(EXAMPLES_DIR) + (chosen.mode == mode::shooter ? "/shooter" : "/survival");
    chosen.autoplay = chosen.autoplay || chosen.headless;
    return std::nullopt;
}
