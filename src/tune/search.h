#ifndef SIDEEYE_TUNE_SEARCH_H
#define SIDEEYE_TUNE_SEARCH_H

#include "device/stored_tuning.h"
#include "tune/trial.h"

/* Tries the candidates of the back ends that the device's settings allow, and changes those parts of `stored`
 * that the model uses. Fails, changing nothing, if no candidate passes. */
SideeyeStatus tune_search(Trials *trials, const SideeyeTuning *request, StoredTuning *stored,
                          SideeyeError *error);

#endif
