#include "cli/files/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

static atomic_int holds;
static atomic_int pending_signal;

/* Dying of the signal itself tells a calling shell to stop its loop too. */
static void end_if_due(void) {
    int number = pending_signal;
    if (number && !holds) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

static void on_signal(int number) {
    pending_signal = number;
    end_if_due();
}

void interrupt_install(void) {
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN) // as nohup leaves it
        sigaction(SIGHUP, &action, NULL);
    // Both become errors of the write. Ctrl-C kills a `| tee` first, which must not cost a checkpoint.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

bool interrupt_hold(void) {
    holds++;
    if (!pending_signal)
        return true;
    interrupt_release();
    return false;
}

void interrupt_release(void) {
    holds--;
    end_if_due();
}

bool interrupt_is_pending(void) {
    return pending_signal != 0;
}
