#include "cli/show/progress.h"

#include "base/clock.h"
#include "tool/report.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum { TERMINAL_SECONDS = 1, LOG_SECONDS = 30, MINUTE = 60, HOUR = 60 * MINUTE, PART_BYTES = 64 };

TimeLeft describe_time_left(double seconds) {
    TimeLeft time = {""};
    if (!isfinite(seconds))
        return time;
    long left = lround(seconds);
    if (left >= HOUR)
        snprintf(time.text, sizeof time.text, ", %ld h %ld min left", left / HOUR, left % HOUR / MINUTE);
    else if (left >= MINUTE)
        snprintf(time.text, sizeof time.text, ", %ld min %ld s left", left / MINUTE, left % MINUTE);
    else
        snprintf(time.text, sizeof time.text, ", %ld s left", left);
    return time;
}

/* The pace is taken from the first step's end on, since that step compiles the kernels. */
static double seconds_left(const Progress *progress, const SideeyeTrainingProgress *now, double seconds) {
    int steps_timed = now->step - progress->first_step;
    if (steps_timed == 0 || now->step == now->steps)
        return NAN;
    return (seconds - progress->first_seconds) / steps_timed * (now->steps - now->step);
}

void progress_show(Progress *progress, const SideeyeTrainingProgress *now) {
    double seconds = clock_seconds();
    bool is_first = !progress->last_step;
    if (is_first)
        *progress = (Progress){.first_step = now->step, .first_seconds = seconds};
    progress->last_step = now->step;
    progress->loss_sum += now->loss;
    progress->loss_count++;

    bool has_held_out = !isnan(now->held_out_loss);
    bool is_milestone = is_first || has_held_out || now->saved || now->step == now->steps;
    int interval = isatty(STDERR_FILENO) ? TERMINAL_SECONDS : LOG_SECONDS;
    if (!is_milestone && seconds - progress->shown_seconds < interval)
        return;
    char held_out[PART_BYTES] = "";
    if (has_held_out)
        snprintf(held_out, sizeof held_out, ", held-out loss %.4g", now->held_out_loss);
    TimeLeft time_left = describe_time_left(seconds_left(progress, now, seconds));
    void (*print)(const char *, ...) = is_milestone ? report : report_status;
    print("step %d/%d: loss %.4g%s%s%s", now->step, now->steps, progress->loss_sum / progress->loss_count,
          held_out, time_left.text, now->saved ? ", checkpoint saved" : "");
    progress->shown_seconds = seconds;
    progress->loss_sum = 0;
    progress->loss_count = 0;
}
