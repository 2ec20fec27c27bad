/* Many futures of a match, played on libuv's worker threads while the loop and the match go on. */
#ifndef CLI_LAB_FORECAST_H
#define CLI_LAB_FORECAST_H

#include "bindings/tools/session/connection.h"

typedef struct cli_forecast cli_forecast;

typedef struct cli_forecast_options {
    double seconds, futures;
    double
        skill; /* negative leaves a simulated match's bots as they are, and judges other players */
} cli_forecast_options;

#define CLI_FORECAST_DEFAULTS ((cli_forecast_options){120, 49, -1})

/* Copies the match as it is now, with cli_call, and sets the futures going. On failure it gives
 * NULL, and `message` says why. */
cli_forecast *cli_forecast_start(cli_loop *loop, cli_connection *connection,
                                 cli_forecast_options options, char *message, size_t capacity);
/* It changes only as the loop runs. */
bool cli_forecast_is_done(const cli_forecast *forecast);
/* Appends a table: {done, futures}, and once it is done, the rest of the Forecast that
 * inspector/page/inspector.d.ts declares. */
void cli_forecast_put(const cli_forecast *forecast, dr_buffer *out);
/* Abandons what is left. It is freed as the loop runs on. Accepts NULL. */
void cli_forecast_close(cli_forecast *forecast);

#endif
