/* A suite's results as JUnit XML, which CI servers read. */
#include "bindings/cli/diagnostics.h"
#include "bindings/cli/testing/suite.h"

#include <errno.h>
#include <string.h>

/* The length of the character at `text` if it is sound UTF-8 that XML allows; otherwise 0. */
static int allowed_length(const unsigned char *text) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (*text < 0x80)
        return *text >= ' ' || *text == '\n' || *text == '\t';
    int length = *text >= 0xF8 ? 0 : *text >= 0xF0 ? 4 : *text >= 0xE0 ? 3 : *text >= 0xC0 ? 2 : 0;
    uint32_t code = *text & (0xFFU >> (length + 1));
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3F);
    }
    bool allowed = code >= least[length] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF) &&
                   code != 0xFFFE && code != 0xFFFF;
    return allowed ? length : 0;
}

static void put_text(FILE *out, const char *text) {
    for (const char *at = text; at && *at;) {
        int length = allowed_length((const unsigned char *)at);
        if (length == 0)
            (void)fputs("&#xFFFD;", out);
        else if (strchr("<>&\"", *at))
            (void)fprintf(out, "&#%d;", *at);
        else
            (void)fwrite(at, 1, (size_t)length, out);
        at += length ? length : 1;
    }
}

static void put_detail(FILE *out, const char *label, const char *text) {
    if (text)
        (void)fprintf(out, "\n%s: ", label);
    put_text(out, text);
}

static void put_case(FILE *out, const cli_result *result) {
    (void)fputs("    <testcase classname=\"", out);
    put_text(out, result->file);
    (void)fputs("\" name=\"", out);
    put_text(out, result->name);
    (void)fprintf(out, "\" time=\"%.3f\">", result->seconds);
    if (result->outcome == CLI_PENDING)
        (void)fputs("<skipped/>", out);
    if (result->outcome == CLI_FAILED) {
        (void)fputs("<failure message=\"", out);
        put_text(out, result->message);
        (void)fputs("\">", out);
        put_text(out, result->failed_in);
        (void)fprintf(out, ":%d", result->line);
        put_detail(out, "expected", result->expected);
        put_detail(out, "actual", result->actual);
        put_detail(out, "why", result->why);
        (void)fputs("</failure>", out);
    }
    (void)fputs("</testcase>\n", out);
}

int cli_suite_write_junit(const cli_suite *suite, const char *path) {
    FILE *out = fopen(path, "wb");
    if (!out)
        return cli_fail("%s: %s", path, strerror(errno));
    (void)fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"",
                out);
    put_text(out, suite->setup.path);
    (void)fprintf(out, "\" tests=\"%u\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\">\n",
                  (unsigned)suite->results.count, suite->counts[CLI_FAILED],
                  suite->counts[CLI_PENDING]);
    for (uint32_t i = 0; i < suite->results.count; i++)
        put_case(out, &suite->results.items[i]);
    (void)fputs("  </testsuite>\n</testsuites>\n", out);
    bool failed = ferror(out);
    return fclose(out) != 0 || failed ? cli_fail("%s: %s", path, strerror(errno)) : CLI_SUCCESS;
}
