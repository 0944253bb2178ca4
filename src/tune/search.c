#include "tune/search.h"

#include "base/error.h"
#include "base/numbers.h"
#include "tune/clblast_sets.h"
#include "tune/describe.h"

#include <math.h>
#include <string.h>

/* Zero is the default. */
static const int TILE_BATCHES[] = {0, 48, MAX_TILE_BATCH};

/* To displace an earlier candidate, one must win by more than the noise of timing. */
static const double MARGIN = 1.03;

typedef struct {
    Trials *trials;
    const SideeyeTuning *request;
    bool is_fgn;
    StoredTuning found;
    double best[GEMM_CHOICES][CONV_CLASS_COUNT]; /* infinite until a candidate has passed */
} Search;

static double sum_of(const double seconds[CONV_CLASS_COUNT]) {
    double sum = 0;
    for (int kind = 0; kind < CONV_CLASS_COUNT; kind++)
        sum += seconds[kind];
    return sum;
}

static bool beats(double seconds, double best) {
    return seconds * MARGIN < best;
}

static bool try_candidate(const Search *search, SideeyeGemm gemm, Tuning tuning,
                          double seconds[CONV_CLASS_COUNT]) {
    SideeyeError fault;
    bool passed = !trial_run(search->trials, gemm, &tuning, seconds, &fault);
    char parameters[SIDEEYE_TUNING_BYTES] = "";
    describe_parameters(&tuning, parameters);
    SideeyeCandidate candidate = {gemm, parameters, passed ? sum_of(seconds) : INFINITY,
                                  passed ? NULL : fault.message};
    if (search->request->report)
        search->request->report(search->request->user, &candidate);
    return passed;
}

/* Each class of layer is timed apart, so one run tries a batch for all of them. */
static void try_batches(Search *search, SideeyeGemm gemm) {
    for (int i = 0; i < (search->is_fgn ? COUNT_OF(TILE_BATCHES) : 1); i++) {
        Tuning tuning = {.tile_batch = TILE_BATCHES[i], .thin_tile_batch = TILE_BATCHES[i]};
        if (gemm == SIDEEYE_GEMM_CLBLAST)
            memcpy(tuning.clblast, search->found.clblast, sizeof tuning.clblast);
        double seconds[CONV_CLASS_COUNT];
        if (!try_candidate(search, gemm, tuning, seconds))
            continue;
        for (int kind = 0; kind < CONV_CLASS_COUNT; kind++)
            if (beats(seconds[kind], search->best[gemm][kind])) {
                search->best[gemm][kind] = seconds[kind];
                if (search->is_fgn)
                    search->found.tile_batches[gemm][kind] = TILE_BATCHES[i];
            }
    }
}

/* These come last, because CLBlast cannot be told to return to its own parameters. */
static void try_clblast_sets(Search *search) {
    double *best = search->best[SIDEEYE_GEMM_CLBLAST];
    Tuning tuning = stored_tuning_for(&search->found, SIDEEYE_GEMM_CLBLAST);
    for (int i = 0; clblast_set(search->trials->device, i, tuning.clblast); i++) {
        double seconds[CONV_CLASS_COUNT];
        if (try_candidate(search, SIDEEYE_GEMM_CLBLAST, tuning, seconds) &&
            beats(sum_of(seconds), sum_of(best))) {
            memcpy(best, seconds, sizeof seconds);
            memcpy(search->found.clblast, tuning.clblast, sizeof tuning.clblast);
        }
    }
}

static void try_back_end(Search *search, SideeyeGemm gemm) {
    // All layers share CLBlast's parameters, and those of fgn have the most to gain from them.
    bool tunes_clblast = search->is_fgn && gemm == SIDEEYE_GEMM_CLBLAST;
    if (search->is_fgn)
        memset(search->found.tile_batches[gemm], 0, sizeof search->found.tile_batches[gemm]);
    if (tunes_clblast)
        memset(search->found.clblast, 0, sizeof search->found.clblast);
    try_batches(search, gemm);
    if (tunes_clblast)
        try_clblast_sets(search);
}

/* CLBlast compiles in every process that uses it, so it must speed up the whole network to win any layer. */
static void choose_winners(Search *search) {
    const double *builtin = search->best[SIDEEYE_GEMM_BUILTIN];
    const double *clblast = search->best[SIDEEYE_GEMM_CLBLAST];
    double mixed = 0;
    for (int kind = 0; kind < CONV_CLASS_COUNT; kind++)
        mixed += fmin(builtin[kind], clblast[kind]);
    for (int kind = 0; kind < CONV_CLASS_COUNT; kind++) {
        bool clblast_wins = beats(mixed, sum_of(builtin)) && clblast[kind] < builtin[kind];
        if ((kind != CONV_SMALL) == search->is_fgn)
            search->found.winners[kind] = clblast_wins ? SIDEEYE_GEMM_CLBLAST : SIDEEYE_GEMM_BUILTIN;
    }
}

SideeyeStatus tune_search(Trials *trials, const SideeyeTuning *request, StoredTuning *stored,
                          SideeyeError *error) {
    Search search = {trials, request, trials->kind == &fgn_model, *stored, {{0}}};
    double *builtin = search.best[SIDEEYE_GEMM_BUILTIN];
    double *clblast = search.best[SIDEEYE_GEMM_CLBLAST];
    for (int kind = 0; kind < CONV_CLASS_COUNT; kind++)
        builtin[kind] = clblast[kind] = INFINITY;
    SideeyeGemm allowed = trials->device->settings.gemm;
    if (allowed != SIDEEYE_GEMM_CLBLAST)
        try_back_end(&search, SIDEEYE_GEMM_BUILTIN);
    if (allowed != SIDEEYE_GEMM_BUILTIN)
        try_back_end(&search, SIDEEYE_GEMM_CLBLAST);
    if (isinf(sum_of(builtin)) && isinf(sum_of(clblast)))
        return error_set(error, SIDEEYE_ERROR_DEVICE, "no candidate passed on %s, so the tuning is unchanged",
                         trials->device->info.name);
    choose_winners(&search);
    *stored = search.found;
    return SIDEEYE_OK;
}
