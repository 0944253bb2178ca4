#include "nn/bands.h"

#include "base/numbers.h"
#include "device/stopwatch.h"

/* Where each link's rows stand after some bands: its buffer holds those from `first` up to `end`. */
typedef struct {
    int first[NN_MAX_LAYERS], end[NN_MAX_LAYERS];
} Progress;

static int rows_after(const BandLink *link) {
    return link->conv->spec.kernel - 1 - conv_padding(&link->conv->spec);
}

static size_t row_bytes(const BandLink *link) {
    return tensor_bytes((TensorSize){link->conv->width, 1, link->conv->spec.out_channels});
}

static int heaviest_link(const BandChain *chain) {
    int heaviest = 0;
    int most = 0;
    for (int i = 0; i < chain->count; i++) {
        const ConvSpec *spec = &chain->links[i].conv->spec;
        int weights = spec->in_channels * spec->out_channels * spec->kernel * spec->kernel;
        if (weights > most) {
            most = weights;
            heaviest = i;
        }
    }
    return heaviest;
}

/* The heaviest link advances by its best band. Those before it supply that, and those after it do what they
 * can. */
static Progress advance(const Device *device, const BandChain *chain, const Progress *before) {
    const BandLink *links = chain->links;
    int height = links->conv->height;
    int pace = heaviest_link(chain);
    Progress after = {{0}, {0}};
    int *end = after.end;
    end[pace] = min_int(height, before->end[pace] + conv_band_height(device, links[pace].conv).rows);
    for (int i = pace - 1; i >= 0; i--)
        end[i] = min_int(height, round_up(end[i + 1] + rows_after(&links[i + 1]),
                                          conv_band_height(device, links[i].conv).step));
    for (int i = pace + 1; i < chain->count; i++)
        end[i] = end[i - 1] == height ? height : max_int(0, end[i - 1] - rows_after(&links[i]));
    for (int i = 0; i + 1 < chain->count; i++)
        after.first[i] = max_int(0, before->end[i + 1] - conv_padding(&links[i + 1].conv->spec));
    return after;
}

static bool finished(const BandChain *chain, const Progress *progress) {
    return progress->end[chain->count - 1] == chain->links->conv->height;
}

static void reserve_outputs(Device *device, const BandChain *chain) {
    int most_rows[NN_MAX_LAYERS] = {0};
    for (Progress progress = {{0}, {0}}; !finished(chain, &progress);) {
        progress = advance(device, chain, &progress);
        for (int i = 0; i < chain->count; i++)
            most_rows[i] = max_int(most_rows[i], progress.end[i] - progress.first[i]);
    }
    for (int i = 0; i < chain->count; i++)
        buffer_reserve(device, chain->links[i].output, (size_t)most_rows[i] * row_bytes(&chain->links[i]));
}

static void run_link(ConvWorkspace *workspace, const BandChain *chain, int i, const Progress *before,
                     const Progress *after) {
    const BandLink *link = &chain->links[i];
    buffer_move_to_start(workspace->device, link->output,
                         (size_t)(after->first[i] - before->first[i]) * row_bytes(link),
                         (size_t)(before->end[i] - after->first[i]) * row_bytes(link));
    ConvBand band = {.in_first = i ? after->first[i - 1] : 0,
                     .in_end = i ? after->end[i - 1] : link->conv->height,
                     .first = before->end[i],
                     .end = after->end[i],
                     .out_first = after->first[i]};
    conv_forward_band(workspace, link->conv, band, link->input, link->mask_layer, link->mask, link->output);
    stopwatch_lap(workspace->device, link->name);
}

void bands_forward(ConvWorkspace *workspace, const BandChain *chain) {
    reserve_outputs(workspace->device, chain);
    Progress before = {{0}, {0}};
    while (device_ok(workspace->device) && !finished(chain, &before)) {
        Progress after = advance(workspace->device, chain, &before);
        for (int i = 0; i < chain->count; i++)
            run_link(workspace, chain, i, &before, &after);
        before = after;
    }
}
