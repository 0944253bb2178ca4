/* Architectures as JSON text: see docs/weights-format.md. */
#ifndef SIDEEYE_NN_ARCHITECTURE_JSON_H
#define SIDEEYE_NN_ARCHITECTURE_JSON_H

#include "nn/architecture.h"

/* For an architecture that resolves. NULL if memory ran out. The caller frees the text. */
char *architecture_to_json(const Architecture *architecture, const Graph *graph);

/* Checks only the form; architecture_resolve checks the meaning. */
SideeyeStatus architecture_from_json(const char *text, Architecture *architecture, SideeyeError *error);

#endif
