#include "bindings/tools/console/forecasting.h"

#include "bindings/tools/lab/forecast.h"
#include "bindings/tools/lab/moments.h"

#include <math.h>

enum { ROWS = 6, BAR_CELLS = 50 };

static const char *cell_of(const director_value *band, int cell) {
    static const char *const names[] = {"low", "lower", "median", "upper", "high"};
    int at[DR_COUNT_OF(names)];
    for (size_t i = 0; i < DR_COUNT_OF(names); i++)
        at[i] = (int)lround(console_number(band, names[i]) * BAR_CELLS / 100);
    if (cell == at[2])
        return "█";
    if (cell >= at[1] && cell <= at[3])
        return "▒";
    return cell >= at[0] && cell <= at[4] ? "░" : cell % (BAR_CELLS / 2) == 0 ? "┊" : " ";
}

static void print_intensities(const director_value *points) {
    printf("\n  ahead  %-*s%-*s%s  median  8 in 10\n", BAR_CELLS / 2, "0", BAR_CELLS / 2 - 2, "50",
           "100");
    for (size_t i = 0; i < director_item_count(points); i += 60 / ROWS) {
        const director_value *band = director_item(points, i);
        printf("%5.0f s  ", console_number(band, "after"));
        for (int cell = 0; cell <= BAR_CELLS; cell++)
            fputs(cell_of(band, cell), stdout);
        printf("  %6.0f  %.0f to %.0f\n", console_number(band, "median"),
               console_number(band, "low"), console_number(band, "high"));
    }
    putchar('\n');
}

static void print_next_peak(const director_value *forecast) {
    const director_value *band = director_field(forecast, "next_peak");
    double seconds = console_number(forecast, "seconds");
    printf("  %-16s", "next peak");
    if (!console_text(forecast, "peak_phase")[0]) {
        puts("no phase has \"peak\" in its name; name one with peak in director.targets");
        return;
    }
    if (director_field(band, "median"))
        printf("in %.1f s", console_number(band, "median"));
    else
        printf("after more than %g s", seconds);
    if (director_field(band, "high"))
        printf(" (8 in 10: %.1f to %.1f)", console_number(band, "low"),
               console_number(band, "high"));
    else if (director_field(band, "low"))
        printf(" (8 in 10: %.1f to more than %g)", console_number(band, "low"), seconds);
    printf("; %.0f%% have one in time\n",
           100 * console_number(director_field(forecast, "peak"), "chance"));
}

static void print_band(const char *title, const director_value *band, int decimals) {
    printf("  %-16s%.*f (8 in 10: %.*f to %.*f)\n", title, decimals, console_number(band, "median"),
           decimals, console_number(band, "low"), decimals, console_number(band, "high"));
}

static void print_chance(const char *title, const director_value *chance) {
    printf("  %-16s%.0f%% (%.0f to %.0f%%, at 95%% confidence)\n", title,
           100 * console_number(chance, "chance"), 100 * console_number(chance, "low"),
           100 * console_number(chance, "high"));
}

static void print_forecast(const director_value *forecast) {
    double players = console_number(forecast, "players");
    printf("Intensity in the %g s after %s, in %g futures played by %g bot%s of skill %s\n",
           console_number(forecast, "seconds"),
           cli_show_clock(console_number(forecast, "time")).text,
           console_number(forecast, "played"), players, players == 1 ? "" : "s",
           console_text(forecast, "skill"));
    print_intensities(director_field(forecast, "intensity"));
    print_band("mean intensity", director_field(forecast, "mean_intensity"), 1);
    print_next_peak(forecast);
    print_band("deaths", director_field(forecast, "deaths"), 0);
    print_chance("wipe", director_field(forecast, "wipe"));
    if (console_number(director_field(forecast, "ending"), "chance") > 0)
        print_chance("the run ends", director_field(forecast, "ending"));
}

static void show(console *self, const cli_forecast *forecast) {
    dr_buffer built = {&self->memory};
    dr_arena arena = {&self->memory};
    cli_forecast_put(forecast, &built);
    const director_value *result = dr_decode(&arena, built.bytes, built.length);
    if (console_number(result, "played") > 0)
        print_forecast(result);
    if (console_number(result, "errors") > 0)
        console_fail(self, "%s (in %g of the futures)", console_text(result, "error"),
                     console_number(result, "errors"));
    dr_arena_release(&arena);
    dr_buffer_release(&built);
}

void console_forecast(console *self, const console_words *words) {
    cli_forecast_options options = CLI_FORECAST_DEFAULTS;
    double *const operands[] = {&options.seconds, &options.futures, &options.skill};
    for (size_t i = 0; i < words->count && i < DR_COUNT_OF(operands); i++)
        if (!console_read_number(self, words->items[i], operands[i]))
            return;
    if (words->count == DR_COUNT_OF(operands) && options.skill < 0)
        options.skill = NAN; /* which is refused */
    char message[1024];
    cli_forecast *forecast =
        cli_forecast_start(&self->loop, self->connection, options, message, sizeof message);
    if (!forecast) {
        console_fail(self, "%s", message);
        return;
    }
    while (!cli_forecast_is_done(forecast) && !self->loop.interrupted && !self->loop.terminated)
        cli_loop_turn(&self->loop);
    if (cli_forecast_is_done(forecast))
        show(self, forecast);
    cli_forecast_close(forecast);
}
