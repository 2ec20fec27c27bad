// Level files, JSON and memory files for C++: a thin wrapper of <director/levels.h>,
// <director/json.h> and <director/memory_file.h>. Link director::levels.
//
// What fails is false or empty, with the cause in `*message`.
#ifndef DIRECTOR_LEVELS_HPP
#define DIRECTOR_LEVELS_HPP

#include <director/director.hpp>
#include <director/levels.h>
#include <director/memory_file.h>

namespace director {

using level_options = detail::initialised<director_level_options, director_level_options_init>;

namespace detail {

// Appends to `text` what a call writes to its sink.
template <class Call> status collect(std::string &text, const Call &call) {
    struct sink {
        std::string &text;
        bool overflowed;
        static void append(void *user, const char *bytes, std::size_t length) noexcept {
            auto &self = *static_cast<sink *>(user);
            contain([&] { self.text.append(bytes, length); },
                    [&](const char *) { self.overflowed = true; });
        }
    } collected{text, false};
    const status result = call(sink::append, &collected);
    return collected.overflowed ? DIRECTOR_OUT_OF_MEMORY : result;
}

} // namespace detail

// ---- Levels ----

inline level read_level(std::string_view path, const level_options &options = level_options(),
                        std::string *message = nullptr) {
    return detail::make<level>(message, [&](auto... rest) {
        return director_level_read(detail::c_string(path), &options, rest...);
    });
}

inline level read_level_memory(std::string_view path, std::string_view bytes,
                               const level_options &options = level_options(),
                               std::string *message = nullptr) {
    return detail::make<level>(message, [&](auto... rest) {
        return director_level_read_memory(detail::c_string(path), bytes.data(), bytes.size(),
                                          &options, rest...);
    });
}

// If the rules declare no level, it succeeds and `found` is empty.
inline status read_declared_level(match &declaring, std::string_view rules_path, level &found,
                                  const level_options &options = level_options(),
                                  std::string *message = nullptr) {
    status result;
    found = detail::make<level>(message, [&](auto... rest) {
        return result = director_level_read_declared(declaring.get(), detail::c_string(rules_path),
                                                     nullptr, &options, rest...);
    });
    return result;
}

// The same with no match, for another thread.
inline status read_level_as_declared(value declaration, std::string_view rules_path, level &found,
                                     const level_options &options = level_options(),
                                     std::string *message = nullptr) {
    status result;
    const director_value declared = declaration.get();
    found = detail::make<level>(message, [&](auto... rest) {
        return result = director_level_read_as_declared(&declared, detail::c_string(rules_path),
                                                        nullptr, &options, rest...);
    });
    return result;
}

// Appends the level as Director's own JSON.
inline status write_level(const level &written, std::string &text) {
    return detail::collect(
        text, [&](auto... sink) { return director_level_write(written.get(), sink...); });
}

// ---- JSON ----

// A parsed document, which owns its values.
class json {
public:
    explicit json(director_json *adopted = nullptr) noexcept : json_(adopted) {}
    static json parse(std::string_view text, std::string *message = nullptr,
                      const director_allocator *allocator = nullptr) {
        return detail::make<json>(message, [&](auto... rest) {
            return director_json_parse(text.empty() ? "" : text.data(), text.size(), allocator,
                                       rest...);
        });
    }
    value root() const noexcept { return director_json_root(get()); }
    bool holds_nul() const noexcept { return director_json_holds_nul(get()); }
    explicit operator bool() const noexcept { return json_ != nullptr; }
    director_json *get() const noexcept { return json_.get(); }

private:
    handle<director_json, director_json_destroy> json_;
};

// Appends to the text.
inline status write_json(value written, std::string &text) {
    return detail::collect(
        text, [&](auto... sink) { return director_json_write(&written.get(), sink...); });
}

inline status write_json(value written, std::FILE *stream) noexcept {
    return director_json_write(&written.get(), director_json_to_file, stream);
}

// ---- director.memory. `profile` is null for all of it. ----

inline status read_memory_file(match &into, std::string_view path, const char *profile = nullptr,
                               std::string *message = nullptr) {
    return detail::explain(message, [&](auto... cause) {
        return director_memory_read_file(into.get(), profile, detail::c_string(path), cause...);
    });
}

inline status write_memory_file(match &from, std::string_view path, const char *profile = nullptr,
                                std::string *message = nullptr) {
    return detail::explain(message, [&](auto... cause) {
        return director_memory_write_file(from.get(), profile, detail::c_string(path), cause...);
    });
}

inline status read_memory_text(match &into, std::string_view text, const char *profile = nullptr,
                               std::string *message = nullptr) {
    return detail::explain(message, [&](auto... cause) {
        return director_memory_read_text(into.get(), profile, text.empty() ? "" : text.data(),
                                         text.size(), cause...);
    });
}

// Appends to the text.
inline status write_memory_text(match &from, std::string &text, const char *profile = nullptr,
                                std::string *message = nullptr) {
    return detail::explain(message, [&](char *cause, std::size_t capacity) {
        return detail::collect(text, [&](director_json_sink sink, void *user) {
            return director_memory_write_text(from.get(), profile, sink, user, cause, capacity);
        });
    });
}

} // namespace director

#endif
