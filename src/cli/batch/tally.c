#include "cli/batch/tally.h"

#include "base/clock.h"
#include "cli/show/progress.h"
#include "tool/report.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    TERMINAL_SECONDS = 1,
    FIRST_LOG_SECONDS = 10,
    LAST_LOG_SECONDS = 300,
    BAR_COLUMNS = 30,
    PERCENT = 100,
    NO_BAR = -1,
};

typedef struct {
    char text[96];
} Remarks;

Tally tally_start(size_t total) {
    bool is_terminal = isatty(STDERR_FILENO);
    return (Tally){.lock = PTHREAD_MUTEX_INITIALIZER,
                   .total = total,
                   .interval_seconds = is_terminal ? TERMINAL_SECONDS : FIRST_LOG_SECONDS,
                   .shown_percent = NO_BAR,
                   .is_terminal = is_terminal};
}

/* NaN until a picture has been timed. */
static double pictures_a_second(const Tally *tally) {
    size_t timed = tally->finished - tally->paced_from;
    return timed ? (double)timed / (tally->finished_seconds - tally->paced_seconds) : NAN;
}

static TimeLeft time_left(const Tally *tally) {
    return describe_time_left((double)(tally->total - tally->finished) / pictures_a_second(tally));
}

static Remarks remarks_on(const Tally *tally) {
    Remarks remarks = {""};
    size_t kept = tally->counts[OUTCOME_UP_TO_DATE];
    size_t failed = tally->counts[OUTCOME_FAILED];
    size_t length = kept ? (size_t)snprintf(remarks.text, sizeof remarks.text, ", %zu up to date", kept) : 0;
    if (failed)
        snprintf(remarks.text + length, sizeof remarks.text - length, ", %zu failed", failed);
    return remarks;
}

static void show(Tally *tally) {
    double pace = pictures_a_second(tally);
    report_status("%zu of %zu pictures (%zu%%)%s, %.*f a second%s", tally->finished, tally->total,
                  PERCENT * tally->finished / tally->total, remarks_on(tally).text, pace < 1 ? 3 : 1, pace,
                  time_left(tally).text);
    tally->shown_seconds = tally->finished_seconds;
    tally->is_showing = tally->is_terminal;
    if (!tally->is_terminal)
        tally->interval_seconds = fmin(2 * tally->interval_seconds, LAST_LOG_SECONDS);
}

void tally_add(Tally *tally, Outcome outcome) {
    pthread_mutex_lock(&tally->lock);
    double now = clock_seconds();
    tally->counts[outcome]++;
    tally->finished++;
    tally->finished_seconds = now;
    // The first picture written waited for kernels to compile, and those before it were only checked.
    if (tally->finished == 1 || (outcome == OUTCOME_WRITTEN && tally->counts[outcome] == 1)) {
        tally->paced_from = tally->finished;
        tally->paced_seconds = tally->shown_seconds = now;
    } else if (now - tally->shown_seconds >= tally->interval_seconds && tally->finished < tally->total) {
        show(tally);
    }
    pthread_mutex_unlock(&tally->lock);
}

bool tally_show_bar(void *shared, double done) {
    Tally *tally = shared;
    int percent = (int)lround(PERCENT * done);
    pthread_mutex_lock(&tally->lock);
    if (percent != tally->shown_percent) {
        char bar[BAR_COLUMNS + 1] = "";
        memset(bar, '#', (size_t)(BAR_COLUMNS * percent / PERCENT));
        tally->shown_percent = percent;
        tally->is_showing = true;
        report_status("picture %zu of %zu [%-*s] %3d%%%s", tally->finished + 1, tally->total, BAR_COLUMNS,
                      bar, percent, time_left(tally).text);
    }
    pthread_mutex_unlock(&tally->lock);
    return true;
}

void tally_clear(Tally *tally) {
    if (tally->is_showing)
        report_status("%s", "");
    tally->is_showing = false;
}

void tally_summarise(const Tally *tally, const char *folder) {
    size_t untried = tally->total - tally->finished;
    char rest[64] = "";
    if (untried)
        snprintf(rest, sizeof rest, ", %zu left for a rerun", untried);
    report("wrote %zu of %zu picture%s to %s%s%s", tally->counts[OUTCOME_WRITTEN], tally->total,
           plural(tally->total), folder, remarks_on(tally).text, rest);
}
