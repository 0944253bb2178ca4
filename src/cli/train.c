#include "cli/commands.h"
#include "cli/files/interrupt.h"
#include "cli/files/listing.h"
#include "cli/files/targets.h"
#include "cli/render/settings.h"
#include "cli/show/progress.h"
#include "tool/memory.h"
#include "tool/paths.h"
#include "tool/values.h"

#include <limits.h>
#include <stdlib.h>

enum { MAX_LOSS_WEIGHT = 1000 };

/* Until a step is done there is nothing to save, and a signal ends the program at once. From then on the hold
 * is never released: a signal only stops the training, which writes a checkpoint. */
static bool on_step(void *user, const SideeyeTrainingProgress *now) {
    Progress *progress = user;
    if (!progress->last_step)
        interrupt_hold();
    progress_show(progress, now);
    return !interrupt_is_pending();
}

static Exit train(const SideeyeSettings *settings, SideeyeTraining training) {
    char *checkpoint = text_format("%s.checkpoint", training.weights_path);
    Progress progress = {0};
    training.checkpoint_path = checkpoint;
    training.progress = on_step;
    training.user = &progress;
    SideeyeContext *context = NULL;
    SideeyeError error;
    SideeyeStatus status = sideeye_open(settings, &context, &error);
    if (!status)
        status = sideeye_train(context, &training, &error);
    sideeye_close(&context);
    free(checkpoint);
    if (status == SIDEEYE_STOPPED)
        return report_exit(
            EXIT_FAILED,
            "stopped after step %d and saved %s.checkpoint; to go on, run the same command with "
            "--resume",
            progress.last_step, training.weights_path);
    return status ? report_error(&error) : report_exit(EXIT_DONE, "wrote %s", training.weights_path);
}

static bool is_usable(const Listing *listing) {
    return listing->count && listing->is_complete;
}

static Exit train_on_targets(const Listing *pictures, const char *source, const char *target_folder,
                             const SideeyeSettings *settings, SideeyeTraining training) {
    Listing targets = list_pictures(target_folder, source);
    const char **matched =
        is_usable(&targets) ? match_targets(pictures, source, &targets, target_folder) : NULL;
    training.pairs.targets = matched;
    Exit status = matched ? train(settings, training) : EXIT_FAILED;
    free((void *)matched);
    listing_free(&targets);
    return status;
}

static Exit train_on_folder(const char *folder, const char *target_folder, const SideeyeSettings *settings,
                            SideeyeTraining training) {
    Listing listing = list_pictures(folder, target_folder);
    training.pictures = (const char *const *)listing.paths;
    training.picture_count = (int)listing.count;
    Exit status = EXIT_FAILED;
    if (is_usable(&listing)) {
        report("found %zu picture%s in %s", listing.count, plural(listing.count), folder);
        status = target_folder ? train_on_targets(&listing, folder, target_folder, settings, training)
                               : train(settings, training);
    }
    listing_free(&listing);
    return status;
}

static SideeyeOffset offset_of(Coordinate coordinate) {
    return coordinate.unit == UNIT_PERCENT ? (SideeyeOffset){.share = coordinate.value / 100}
                                           : (SideeyeOffset){.px = coordinate.value};
}

static bool is_same_file(const char *path, const char *other) {
    struct stat a;
    struct stat b;
    return other && !stat(path, &a) && !stat(other, &b) && !compare_identities(&a, &b);
}

static Exit check_output(const SideeyeTraining *training) {
    const char *path = training->weights_path;
    if (!path)
        return usage_error(&train_command, "say where the weights go, with -o WEIGHTS");
    if (path_is_picture(path))
        return usage_error(&train_command, "%s is named as a picture; use .safetensors", path);
    if (is_same_file(path, training->start_path) || is_same_file(path, training->pairs.model))
        return usage_error(&train_command, "%s is an input, and would be overwritten", path);
    return path_check_file(path);
}

static Exit run(char **arguments) {
    SideeyeSettings settings;
    DeviceOptions device = device_options(&settings);
    SideeyeTraining training = sideeye_default_training();
    const char *target_folder = NULL;
    Position at = {{50, UNIT_PERCENT}, {50, UNIT_PERCENT}};
    const Option options[] = {
        {"output", "WEIGHTS", &text_value, &training.weights_path, "the safetensors file to write",
         .letter = 'o'},
        {"model", "fast|fgn", &text_value, &training.model, .help = "the model to train"},
        {"from", "WEIGHTS", &text_value, &training.start_path, .help = "train on from these weights"},
        {"steps", "N", &integer_value, &training.steps, "optimiser steps in all", .low = 1, .high = INT_MAX},
        {"batch", "N", &integer_value, &training.batch, "crops a step", .low = 1, .high = INT_MAX},
        {"crop", "PX", &integer_value, &training.crop_px, "the side of a crop, a multiple of 32", .low = 1,
         .high = SIDEEYE_MAX_SIDE},
        {"learning-rate", "R", &number_value, &training.learning_rate,
         "the peak learning rate; 0 suits the model", .high = 1},
        {"seed", "N", &seed_value, &training.seed, .help = "for the first weights and the crops"},
        {"checkpoint-steps", "N", &integer_value, &training.checkpoint_steps, "steps between checkpoints",
         .low = 1, .high = INT_MAX},
        {"half", NULL, &flag_value, &training.half_precision, .help = "write the weights in float16"},
        {"resume", NULL, &flag_value, &training.resume, .help = "go on from WEIGHTS.checkpoint"},
        {0},
    };
    const Option pair_options[] = {
        {"width", "W", &integer_value, &training.width,
         "fgn: first layer's channels; 0 is those of --from, else 256", .high = INT_MAX},
        {"targets", "FOLDER", &text_value, &target_folder,
         .help = "fgn: a target for each picture, under the same name"},
        {"target-model", MODEL_WORDS, &text_value, &training.pairs.model,
         .help = "fgn: make the targets with this model"},
        {"at", "X,Y", &position_value, &at, "fgn: the targets' fixation", .low = -SIDEEYE_MAX_COORDINATE,
         .high = SIDEEYE_MAX_COORDINATE},
        {"fovea", "R", &number_value, &training.pairs.fovea_px, "fgn: the targets' fovea",
         .high = SIDEEYE_MAX_COORDINATE},
        {"pixel-loss", "WEIGHT", &number_value, &training.pairs.pixel_weight,
         "fgn: of the mean absolute difference", .high = MAX_LOSS_WEIGHT},
        {"fovea-loss", "WEIGHT", &number_value, &training.pairs.fovea_weight,
         "fgn: added to that in the fovea", .high = MAX_LOSS_WEIGHT},
        {"statistic-loss", "WEIGHT", &number_value, &training.pairs.statistic_weight,
         "fgn: of the statistic error", .high = MAX_LOSS_WEIGHT},
        {"shape-loss", "WEIGHT", &number_value, &training.pairs.shape_weight,
         "fgn: of the shape kept beyond the target's", .high = MAX_LOSS_WEIGHT},
        {0},
    };
    Operands folder;
    if (!options_parse(&train_command, (const Option *[]){options, pair_options, device.table, NULL},
                       arguments, &folder))
        return folder.status;
    training.pairs.x = offset_of(at.x);
    training.pairs.y = offset_of(at.y);
    Exit status = check_output(&training);
    return status ? status : train_on_folder(folder.items[0], target_folder, &settings, training);
}

const Command train_command = {
    .name = "train",
    .summary = "Train the network of fast or fgn on a folder of pictures",
    .synopsis = "FOLDER -o WEIGHTS [OPTIONS]",
    .details = "Subfolders count too, and one picture in twenty is held out. Ctrl-C saves a checkpoint.\n"
               "\n"
               "Examples:\n"
               "  " PROGRAM " train photos/ -o mine.safetensors\n"
               "  " PROGRAM " train photos/ -o mine.safetensors --resume\n"
               "  " PROGRAM " train photos/ -o fgn.safetensors --model fgn --width 16 --targets glances/\n"
               "  " PROGRAM " foveate photo.jpg --model mine.safetensors -o glance.png\n",
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
