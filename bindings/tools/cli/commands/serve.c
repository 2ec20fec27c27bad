#include "bindings/tools/cli/output/diagnostics.h"
#include "bindings/tools/cli/output/json_output.h"
#include "bindings/tools/session/event_loop.h"
#include "bindings/tools/session/memory_text.h"
#include "bindings/tools/session/setup.h"

#include <director/live.h>
#include <director/memory_file.h>

#include <sys/stat.h>

#include <string.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

enum { MAX_FOLDERS = 64 };

static const cli_option serve_options[] = {
    {"stdio", CLI_FLAG, NULL, "speak on standard input and output, until the input ends"},
    {"listen", CLI_WHOLE, "PORT", "speak on this port of 127.0.0.1; 0 picks one", 0, 65535},
    {"console", CLI_WHOLE, "PORT", "with --stdio, also let consoles attach on a port", 0, 65535},
    {"allow", CLI_TEXT, "FOLDER", "another folder that `open` may read; may be repeated"},
    {0},
};

typedef struct server {
    const cli_arguments *arguments;
    const char *rules;
    cli_loop loop;
    director_service *service;
    director_live *live;
    const char *memory_path;
    const director_served *remembered; /* the match whose memory goes there; NULL once it has */
    bool serving; /* until then, a failure to start is reported by whoever meets it */
} server;

static void log_entry(void *user, const director_log_entry *entry) {
    const server *self = user;
    if (entry->severity == DIRECTOR_LOG_ERROR && !self->serving)
        return;
    if (entry->severity == DIRECTOR_LOG_ERROR && !entry->file[0])
        cli_report_message(self->rules, entry->message);
    else
        cli_report(self->rules, entry);
}

static void folder_of(const char *rules, char folder[CLI_MAX_PATH]) {
    struct stat facts;
    const char *slash = strrchr(rules, '/');
    if (stat(rules, &facts) != 0 || S_ISDIR(facts.st_mode))
        dr_format(folder, CLI_MAX_PATH, "%s", rules);
    else
        dr_format(folder, CLI_MAX_PATH, "%.*s.", slash ? (int)(slash + 1 - rules) : 0, rules);
}

static int create_service(server *self) {
    char own[CLI_MAX_PATH];
    const char *folders[MAX_FOLDERS + 1] = {own}, *folder;
    director_service_config config;
    director_service_config_init(&config, sizeof config);
    folder_of(self->rules, own);
    for (config.folder_count = 1;
         (folder = cli_each(self->arguments, "allow", config.folder_count - 1)) != NULL;) {
        if (config.folder_count > MAX_FOLDERS)
            return cli_usage_error(self->arguments, "--allow may be given %d times", MAX_FOLDERS);
        folders[config.folder_count++] = folder;
    }
    config.folders = folders;
    config.log = log_entry;
    config.log_user = self;
    self->serving = true;
    director_status status = director_service_create(&config, &self->service);
    self->serving = false;
    return status == DIRECTOR_OK ? CLI_SUCCESS : CLI_FAILURE;
}

/* Takes the place of `close`, so that the memory is written while its match still exists. */
static director_status close_match(void *user, director_call *call) {
    server *self = user;
    const director_served *served = director_call_match(call);
    char message[CLI_MAX_PATH];
    if (!director_call_param(call, "match"))
        return director_call_fail(call, DIRECTOR_INVALID_ARGUMENT, "close: match is missing");
    if (served == self->remembered) {
        director_status status = director_memory_write_file(served->match, NULL, self->memory_path,
                                                            message, sizeof message);
        if (status != DIRECTOR_OK)
            return director_call_fail(call, status, message);
        self->remembered = NULL;
    }
    return director_service_close(self->service, served->id);
}

static int read_memory(server *self, const director_served *served) {
    char message[CLI_MAX_PATH];
    self->memory_path = cli_text(self->arguments, "memory", NULL);
    if (!self->memory_path)
        return CLI_SUCCESS;
    if (director_memory_read_file(served->match, NULL, self->memory_path, message, sizeof message))
        return cli_fail("%s", message);
    if (director_service_add_method(self->service, "close", "", close_match, self))
        return cli_fail("%s", director_service_message(self->service));
    self->remembered = served;
    return CLI_SUCCESS;
}

static int open_match(server *self, cli_setup *setup) {
    cli_level_flags flags;
    if (cli_read_level_flags(&flags, self->arguments) != CLI_SUCCESS)
        return CLI_BAD_USAGE;
    director_source source;
    director_source_init(&source, sizeof source);
    source.rules = self->rules;
    source.level = cli_text(self->arguments, "level", NULL);
    source.declared_level = true;
    source.level_options = &flags.options;
    const director_served *served = NULL;
    if (director_service_open(self->service, &source, &setup->config, &served) != DIRECTOR_OK)
        return cli_report_message(self->rules, director_service_message(self->service));
    for (const cli_tweak *tweak = setup->tweaks; tweak < setup->tweaks + setup->tweak_count;
         tweak++)
        if (director_set(served->match, tweak->name, tweak->value) != DIRECTOR_OK)
            return cli_report_message(self->rules, director_message(served->match));
    if (read_memory(self, served) != CLI_SUCCESS)
        return CLI_FAILURE;
    if (setup->record && director_record_file(served->match, setup->record) != DIRECTOR_OK)
        return cli_fail("%s", director_message(served->match));
    return CLI_SUCCESS;
}

static void announce(const server *self, FILE *stream) {
    int port = director_live_port(self->live);
    char path[CLI_MAX_PATH] = "";
    (void)director_live_token_path(port, path, sizeof path);
    if (cli_given(self->arguments, "json")) {
        director_value fields[] = {director_string("port"), director_integer(port),
                                   director_string("token_file"), director_string(path)};
        cli_print_value(stream, director_table(fields, 2));
    } else {
        fprintf(stream, "listening on 127.0.0.1:%d; the token is in %s\n", port, path);
    }
    fflush(stream);
}

static int go_live(server *self) {
    char message[CLI_MAX_PATH];
    bool stdio = cli_given(self->arguments, "stdio");
    director_live_config config;
    director_live_config_init(&config, sizeof config);
    config.loop = &self->loop.uv;
    config.port = (int)cli_number(self->arguments, stdio ? "console" : "listen", DIRECTOR_NO_PORT);
    if (director_live_serve(self->service, &config, &self->live, message, sizeof message))
        return cli_fail("%s", message);
    if (config.port != DIRECTOR_NO_PORT)
        announce(self, stdio ? stderr : stdout);
    self->serving = true;
    return CLI_SUCCESS;
}

static bool is_stopping(const server *self) {
    return self->loop.interrupted || self->loop.terminated;
}

static void write_line(void *user, const char *line, size_t length) {
    (void)user;
    fwrite(line, 1, length, stdout);
    fflush(stdout);
}

static int speak_on_stdio(server *self) {
    char bytes[65536];
    director_client *client = NULL;
    if (director_client_connect(self->service, NULL, write_line, NULL, &client) != DIRECTOR_OK)
        return cli_fail("%s", director_service_message(self->service));
    long length = -1;
    while (length != 0 && !is_stopping(self) && !ferror(stdout))
        if ((length = cli_loop_read(&self->loop, bytes, sizeof bytes)) > 0)
            director_client_receive(client, bytes, (size_t)length);
    if (length == 0)
        director_client_receive(client, "\n", 1);
    clearerr(stdout); /* a client that hangs up has ended the session, no more */
    return CLI_SUCCESS;
}

/* glibc gives each thread a heap of its own. Matches that are opened on this thread and reloaded on
 * libuv's pool would leave a whole server's worth of memory unused in this one. */
static void share_one_heap(void) {
#ifdef __GLIBC__
    (void)mallopt(M_ARENA_MAX, 1);
#endif
}

static int serve(server *self, cli_setup *setup) {
    if (cli_given(self->arguments, "stdio"))
        share_one_heap();
    int status = cli_setup_vary(setup, self->arguments);
    if (status == CLI_SUCCESS)
        status = create_service(self);
    if (status == CLI_SUCCESS)
        status = open_match(self, setup);
    if (status == CLI_SUCCESS)
        status = go_live(self);
    if (status == CLI_SUCCESS && cli_given(self->arguments, "stdio"))
        return speak_on_stdio(self);
    while (status == CLI_SUCCESS && !is_stopping(self))
        cli_loop_turn(&self->loop);
    return status;
}

static int run(const cli_arguments *arguments) {
    if (cli_given(arguments, "stdio") == cli_given(arguments, "listen"))
        return cli_usage_error(arguments, "expected either --stdio or --listen PORT");
    if (cli_given(arguments, "console") && cli_given(arguments, "listen"))
        return cli_usage_error(arguments, "consoles attach to the --listen port; drop --console");
    server self = {.arguments = arguments, .rules = cli_operand(arguments, 0)};
    cli_setup setup = {.path = self.rules};
    director_config_init(&setup.config, sizeof setup.config);
    if (!cli_loop_open(&self.loop))
        return CLI_FAILURE;
    int status = serve(&self, &setup);
    if (self.serving && self.remembered &&
        cli_keep_memory(self.remembered->match, self.memory_path) != CLI_SUCCESS)
        status = CLI_FAILURE;
    director_live_stop(self.live);
    director_service_destroy(self.service);
    cli_loop_close(&self.loop);
    return status;
}

const cli_command cli_serve_command = {
    .name = "serve",
    .operands = "RULES (--stdio | --listen PORT)",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "direct a game in any language, over JSON-RPC",
    .details = "Speaks JSON-RPC 2.0, one message a line, and reloads RULES when they are saved.\n"
               "A client on a port first calls `auth` with the token from the file that is named\n"
               "at start-up.\n",
    .options = {serve_options, cli_level_options, cli_selector_options, cli_match_options,
                cli_record_options, cli_json_options},
    .run = run,
};
