/* Ctrl-C, SIGTERM and SIGHUP end the program at once, except while some thread holds them off. */
#ifndef SIDEEYE_CLI_FILES_INTERRUPT_H
#define SIDEEYE_CLI_FILES_INTERRUPT_H

#include <stdbool.h>

void interrupt_install(void);

/* Returns false, holding nothing, if the program is already ending. */
bool interrupt_hold(void);

/* The last release after a signal ends the program. */
void interrupt_release(void);

bool interrupt_is_pending(void);

#endif
