// The JSON-RPC handler for C++: a thin wrapper of <director/service.h>. Link director::service.
#ifndef DIRECTOR_SERVICE_HPP
#define DIRECTOR_SERVICE_HPP

#include <director/levels.hpp>
#include <director/service.h>

#include <list>

namespace director {

using source = detail::initialised<director_source, director_source_init>;
using reload_function = std::function<void(const director_reload &reload)>;

// director_service_config with its defaults, and hooks that may capture. They replace the C hooks.
struct service_config : detail::initialised<director_service_config, director_service_config_init> {
    log_function on_log;
    reload_function on_reload;
};

// The slow part of a reload or an answer, which can run on another thread.
class service_job {
public:
    explicit service_job(director_service_job *adopted = nullptr) noexcept : job_(adopted) {}
    void run() noexcept { director_service_job_run(get()); }
    explicit operator bool() const noexcept { return job_ != nullptr; }
    director_service_job *get() const noexcept { return job_.get(); }

private:
    friend class client;

    handle<director_service_job, director_service_job_destroy> job_;
};

// One request. It, and all that it gives, last until the method returns.
class call {
public:
    explicit call(director_call *request) noexcept : call_(request) {}
    // Nil if it was left out.
    value param(std::string_view name) const {
        return director_call_param(call_, detail::c_string(name));
    }
    const director_served &served() const noexcept { return *director_call_match(call_); }
    match get_match() const noexcept { return match::borrow(served().match); }
    status reply(value result) noexcept { return director_call_reply(call_, &result.get()); }
    status fail(status why, std::string_view message) {
        return director_call_fail(call_, why.code(), detail::c_string(message));
    }

private:
    director_call *call_;
};

// One that throws gives a JSON-RPC error with what() as its message.
using method_function = std::function<status(call request)>;

// Destroy it after its clients, and before the matches that are attached to it.
class service {
public:
    // Test the result: it is false if the config was refused, and the log hook is told why.
    explicit service(service_config settings = service_config())
        : service_(callables{std::move(settings), {}}) {
        service_config &kept = service_.hooks().settings;
        detail::hook(kept.on_log, kept.log, kept.log_user);
        detail::hook(kept.on_reload, kept.reloaded, kept.reloaded_user);
        service_.open(nullptr, [&](director_service **made, char *, std::size_t) {
            return director_service_create(&kept, made);
        });
    }

    explicit operator bool() const noexcept { return get() != nullptr; }
    director_service *get() const noexcept { return borrowed_ ? borrowed_ : service_.get(); }
    std::string_view message() const noexcept { return view(director_service_message(get())); }

    // Both give null on failure.
    const director_served *open(const director_source *files = nullptr,
                                const director_config *settings = nullptr) noexcept {
        const director_served *served = nullptr;
        return director_service_open(get(), files, settings, &served) == DIRECTOR_OK ? served
                                                                                     : nullptr;
    }
    const director_served *attach(match &theirs, const director_source *files = nullptr) noexcept {
        const director_served *served = nullptr;
        return director_service_attach(get(), theirs.get(), files, &served) == DIRECTOR_OK
                   ? served
                   : nullptr;
    }
    status close(int64_t id) noexcept { return director_service_close(get(), id); }
    // Null past the end.
    const director_served *match_at(std::size_t index) const noexcept {
        return director_service_match(get(), index);
    }
    status reload(int64_t id, unsigned parts, const rules *set = nullptr) noexcept {
        return director_service_reload(get(), id, parts, set ? set->get() : nullptr);
    }
    // Run the job, and continue, for as long as that gives true. The job is false on failure.
    service_job begin_reload(int64_t id, unsigned parts, const rules *set = nullptr) noexcept {
        director_service_job *job = nullptr;
        director_service_reload_begin(get(), id, parts, set ? set->get() : nullptr, &job);
        return service_job(job);
    }
    bool continue_reload(service_job &job) noexcept {
        return director_service_reload_continue(get(), job.get());
    }
    status log(int64_t id, director_severity severity, std::string_view line) {
        return director_service_log(get(), id, severity, detail::c_string(line));
    }
    void poll() noexcept { director_service_poll(get()); }

    status add_method(std::string_view name, std::string_view params, method_function method) {
        if (!*this || !method)
            return DIRECTOR_INVALID_ARGUMENT;
        auto &kept = service_.hooks().methods.emplace_back(std::move(method));
        return director_service_add_method(get(), detail::c_string(name), detail::c_string(params),
                                           call_method, &kept);
    }

private:
    friend class live;

    struct callables {
        service_config settings;
        std::list<method_function> methods;
    };

    // One that live reload owns.
    explicit service(director_service *theirs) : service_(callables()), borrowed_(theirs) {}

    static director_status call_method(void *user, director_call *request) noexcept {
        director_status result = DIRECTOR_OK;
        detail::contain(
            [&] { result = (*static_cast<method_function *>(user))(call(request)).code(); },
            [&](const char *what) {
                result = director_call_fail(request, DIRECTOR_INVALID_ARGUMENT, what);
            });
        return result;
    }

    detail::hooked<director_service, director_service_destroy, callables> service_;
    director_service *borrowed_ = nullptr;
};

// One connection to a service. It is false if it was refused.
class client {
public:
    // Takes one whole line. What it throws is dropped.
    using sender = std::function<void(std::string_view line)>;

    // With a `token`, the client must give it to `auth` before anything else.
    client(service &server, sender send, const char *token = nullptr) : client_(std::move(send)) {
        client_.open(nullptr, [&](director_client **made, char *, std::size_t) {
            return director_client_connect(server.get(), token,
                                           client_.hooks() ? call_sender : nullptr,
                                           &client_.hooks(), made);
        });
    }
    void receive(std::string_view bytes) noexcept {
        director_client_receive(get(), bytes.data(), bytes.size());
    }
    // In place of receive: take a line, and work until it is answered. If that sets the job, run
    // it before the next call.
    std::size_t take(std::string_view bytes) noexcept {
        return director_client_take(get(), bytes.data(), bytes.size());
    }
    director_line_progress work() noexcept { return director_client_work(get(), nullptr); }
    director_line_progress work(service_job &job) noexcept {
        director_service_job *pending = job.job_.release();
        const director_line_progress progress = director_client_work(get(), &pending);
        job.job_.reset(pending);
        return progress;
    }
    bool trusted() const noexcept { return director_client_trusted(get()); }
    explicit operator bool() const noexcept { return get() != nullptr; }
    director_client *get() const noexcept { return client_.get(); }

private:
    static void call_sender(void *user, const char *line, std::size_t length) noexcept {
        detail::contain(
            [&] {
                (*static_cast<sender *>(user))({line, length});
            },
            [](const char *) {});
    }

    detail::hooked<director_client, director_client_disconnect, sender> client_;
};

} // namespace director

#endif
